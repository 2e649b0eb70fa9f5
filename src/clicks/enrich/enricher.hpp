#pragma once

// Enrichment: working out a visit's country, browser, referrer and other traits, and its visitor's hash.

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>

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
  /// The clicks' labels come from `labels`, which must outlive the enricher.
  Enricher(VisitorRules rules, Labels& labels) : rules_(std::move(rules)), labels_(labels) {}

  /// `key` is the visitor key of the visit's UTC day.
  Click enrich(const Visit& visit, const SipKey& key);

  /// Call between batches, when no click is held: if the caches have grown large, this clears them and resets
  /// the labels.
  void start_batch();

 private:
  static constexpr std::size_t most_allowance = 5000;
  static constexpr std::size_t letters = 26;

  struct KnownAgent {
    std::uint64_t fingerprint = 0;
    Label browser{};
    Label system{};
    Label device{};
    bool is_bot = false;
  };

  Label country_of(const IpAddress& address);
  KnownAgent agent_of(std::string_view user_agent);
  /// The label for `text`, from the cache `known`. On a miss, `read` makes the label's text.
  Label remembered(absl::flat_hash_map<std::uint64_t, Label>& known, std::string_view text,
                   std::string (*read)(std::string_view));

  VisitorRules rules_;
  Labels& labels_;
  /// The caches are keyed by hashes of texts. The random seed keeps a client from making a text that passes
  /// for another.
  std::uint64_t seed_ = random_number();
  absl::flat_hash_map<std::uint64_t, KnownAgent> agents_;
  absl::flat_hash_map<std::uint64_t, Label> referrers_;
  absl::flat_hash_map<std::uint64_t, Label> sources_;
  /// By the two letters of a code. The last is for an unknown country.
  std::array<std::optional<Label>, letters * letters + 1> countries_;
  /// How many more unseen user agents may be fully parsed. Each batch adds to the allowance. Parsing takes
  /// far longer than a redirect, so a flood of made-up agents would outrun it.
  std::size_t allowance_ = most_allowance;
};

/// Any bytes as a label: printable, trimmed and at most 100 characters.
std::string as_label(std::string_view text);

}  // namespace linnet
