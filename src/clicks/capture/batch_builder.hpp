#pragma once

#include <absl/container/flat_hash_map.h>

#include "clicks/capture/sampler.hpp"
#include "clicks/enrich/enricher.hpp"
#include "clicks/enrich/visitor_keys.hpp"

namespace linnet {

/// Makes batches of visits. For one thread.
class BatchBuilder {
 public:
  /// The keys must outlive this.
  BatchBuilder(VisitorRules rules, VisitorKeys& keys)
      : keys_(keys), enricher_(std::move(rules), batch_.labels), sampler_(batch_) {}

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
  /// Places in the batch, by domain, day and code.
  absl::flat_hash_map<std::tuple<DomainId, std::int64_t, std::string>, std::size_t> misses_;
  /// The hashes of codes that were missed lately, each in a slot that the next may take.
  std::vector<std::uint16_t> missed_before_ = std::vector<std::uint16_t>(std::size_t{1} << 16);
};

}  // namespace linnet
