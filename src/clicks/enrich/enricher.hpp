#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/crypto/crypto.hpp"
#include "clicks/capture/visit.hpp"
#include "clicks/click.hpp"
#include "clicks/enrich/agent_rules.hpp"
#include "clicks/enrich/countries.hpp"

namespace linnet {

struct VisitorRules {
  std::shared_ptr<const AgentRules> agents;
  Countries countries;
};

/// Turns visits into clicks, which no longer hold an address or a user agent. For one thread.
class Enricher {
 public:
  /// The clicks' labels are from `labels`, which must outlive this.
  Enricher(VisitorRules rules, Labels& labels) : rules_(std::move(rules)), labels_(labels) {}

  /// `key` is that of the visit's day.
  Click enrich(const Visit& visit, const SipKey& key);

  /// Call when no click is held. If much is remembered, it is forgotten, and the labels start anew.
  void start_batch();

 private:
  static constexpr std::size_t most_allowance = 5000;

  struct KnownAgent {
    std::uint64_t fingerprint = 0;
    Label browser{};
    Label system{};
    Label device{};
    bool is_bot = false;
  };

  KnownAgent agent_of(std::string_view user_agent);
  /// `read` gives the label's text, the first time that `text` is seen.
  Label remembered(absl::flat_hash_map<std::uint64_t, Label>& known, std::string_view text,
                   std::string (*read)(std::string_view));

  VisitorRules rules_;
  Labels& labels_;
  /// Texts are remembered by their hashes. Without the seed, nobody can make one that passes for another.
  std::uint64_t seed_ = random_number();
  absl::flat_hash_map<std::uint64_t, KnownAgent> agents_;
  absl::flat_hash_map<std::uint64_t, Label> referrers_;
  absl::flat_hash_map<std::uint64_t, Label> sources_;
  /// How many more new agents get their names. That takes far longer than a redirect does, so a flood of
  /// made-up ones would outrun it.
  std::size_t allowance_ = most_allowance;
};

/// Any bytes as a label: printable, trimmed and at most 100 characters.
std::string as_label(std::string_view text);

}  // namespace linnet
