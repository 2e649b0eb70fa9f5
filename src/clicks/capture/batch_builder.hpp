#pragma once

#include <absl/container/flat_hash_map.h>

#include "clicks/capture/sampler.hpp"
#include "clicks/enrich/enricher.hpp"
#include "clicks/enrich/visitor_keys.hpp"

namespace linnet {

/// Turns visits into a ClickBatch: enriches and samples the clicks, and counts the visits to unknown codes.
/// For one thread.
class BatchBuilder {
 public:
  /// `keys` must outlive the builder.
  BatchBuilder(VisitorRules rules, VisitorKeys& keys)
      : keys_(keys), enricher_(std::move(rules), batch_.labels), sampler_(batch_) {}

  void expect(const IpAddress& address) const { enricher_.expect(address); }
  void add(const Visit& visit) {
    if (visit.is_miss()) {
      add_miss(visit);
    } else {
      sampler_.add(enricher_.enrich(visit, keys_.for_day(day_of(visit.at))));
    }
  }

  [[nodiscard]] const ClickBatch& batch() const { return batch_; }
  void start_batch();

 private:
  void add_miss(const Visit& visit);

  VisitorKeys& keys_;
  ClickBatch batch_;
  Enricher enricher_;
  Sampler sampler_;
  /// The index in `batch_.misses` of each domain, day and code.
  absl::flat_hash_map<std::tuple<DomainId, std::int64_t, std::string>, std::size_t> misses_;
  /// Part of the hash of each code that was missed lately, to tell a repeat. A colliding code takes over the
  /// slot.
  std::vector<std::uint16_t> missed_before_ = std::vector<std::uint16_t>(std::size_t{1} << 16);
};

}  // namespace linnet
