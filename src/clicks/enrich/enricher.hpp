#pragma once

// Enrichment: working out a visit's country, browser, referrer and other traits, and its visitor's hash.

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>

#include "base/crypto/crypto.hpp"
#include "clicks/capture/visit.hpp"
#include "clicks/click.hpp"
#include "clicks/enrich/agent_rules.hpp"
#include "clicks/enrich/cities.hpp"
#include "clicks/enrich/countries.hpp"
#include "clicks/enrich/mail_scanners.hpp"

namespace linnet {

struct VisitorRules {
  std::shared_ptr<const AgentRules> agents;
  Countries countries;
  /// May be null. It must outlive whatever has these rules.
  const CityFiles* cities = nullptr;
  /// Whether mail scanners are told from people by more than their user agents.
  bool finds_scanners = true;
};

/// Turns visits into clicks, which no longer hold an address or a user agent. For one thread.
class Enricher {
 public:
  /// The clicks' labels come from `labels`, which must outlive the enricher.
  Enricher(VisitorRules rules, Labels& labels)
      : rules_(std::move(rules)), labels_(labels), cities_(rules_.cities, labels) {}

  /// Prefetches what `enrich` will soon need for an address.
  void expect(const IpAddress& address) const {
    if (!cities_.expect(address)) rules_.countries.expect(address);
  }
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
    /// Empty for a person.
    Label bot_kind{};
    Gaps gaps = 0;
  };
  using Campaign = std::array<Label, campaign_traits.size()>;

  Label country_of(const IpAddress& address);
  const Campaign& campaign_of(std::string_view query);
  KnownAgent agent_of(std::string_view user_agent);
  /// The label for `text`, from the cache `known`. On a miss, `read` makes the label's text.
  Label remembered(absl::flat_hash_map<std::uint64_t, Label>& known, std::string_view text,
                   std::string (*read)(std::string_view));

  VisitorRules rules_;
  Labels& labels_;
  Cities cities_;
  MailScanners scanners_;
  /// The caches are keyed by hashes of texts. The random seed keeps a client from making a text that passes
  /// for another.
  std::uint64_t seed_ = random_number();
  absl::flat_hash_map<std::uint64_t, KnownAgent> agents_;
  absl::flat_hash_map<std::uint64_t, Label> referrers_;
  absl::flat_hash_map<std::uint64_t, Label> sources_;
  absl::flat_hash_map<std::uint64_t, Campaign> campaigns_;
  /// By the two letters of a code. The last is for an unknown country.
  std::array<std::optional<Label>, letters * letters + 1> countries_;
  /// How many more unseen user agents may be fully parsed. Each batch adds to the allowance. Parsing takes
  /// far longer than a redirect, so a flood of made-up agents would outrun it.
  std::size_t allowance_ = most_allowance;
};

/// Any bytes as a label: printable, trimmed and at most 100 characters.
std::string as_label(std::string_view text);

}  // namespace linnet
