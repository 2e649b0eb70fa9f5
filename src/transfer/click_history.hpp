#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/async/future.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/enrich/agent_rules.hpp"
#include "clicks/enrich/enricher.hpp"
#include "clicks/stats/calendar.hpp"
#include "transfer/formats/yourls_dump.hpp"
#include "transfer/imported_link.hpp"

namespace linnet {
class ClickStore;
}

namespace linnet::transfer {

/// Turns YOURLS' click log into clicks with their times, referrers, countries and devices. A link's total
/// stays what YOURLS had: the rest of it, bots and all, becomes its earlier clicks.
class ClickHistory {
 public:
  /// Reads the whole log once, to count it.
  ClickHistory(const Cursor& dump, const Calendar& calendar, Instant now);

  /// Takes the clicks that the log has out of a link's earlier ones.
  void prepare(ImportedLink& link) const;
  /// Hears what came of that link.
  void note(const ImportedLink& link, const Link& stored);

  /// Gives the click store some of the log, which counts each row once however often it is given. False at
  /// the end.
  Future<Result<bool>> fold_some(ClickStore& clicks);
  [[nodiscard]] double progress() const { return log_.progress(); }
  [[nodiscard]] std::uint64_t folded() const { return folded_; }

 private:
  struct Tally {
    std::uint64_t count = 0;
    std::uint64_t first_row = 0;
    /// The run is zero unless the link expects just these clicks.
    std::uint64_t run = 0;
    LinkRef link;
  };

  /// Nothing for a row that is to stay a bare count.
  std::optional<Instant> time_of(const LoggedClick& click);
  std::string encode(const LoggedClick& click, const LinkRef& link, Instant at);

  ClickLogReader log_;
  Calendar calendar_;
  Instant now_;
  std::uint64_t new_run_;
  SipKey key_ = random_sip_key();
  std::shared_ptr<const AgentRules> agents_;
  ClickBatch batch_;
  Enricher enricher_;
  absl::flat_hash_map<std::uint64_t, bool> bots_;
  absl::flat_hash_map<std::string, Tally> tallies_;
  std::uint64_t folded_ = 0;
};

}  // namespace linnet::transfer
