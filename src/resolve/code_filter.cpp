#include "resolve/code_filter.hpp"

#include "base/crypto/crypto.hpp"
#include "links/store/link_catalog.hpp"

namespace linnet {

CodeFilter::CodeFilter(LinkCatalog& store, std::size_t max_bytes, Gate& gate, const Log& log,
                       Metrics& metrics)
    : store_(store),
      max_bytes_(max_bytes),
      gate_(gate),
      log_(log),
      ready_meter_(
          metrics.gauge("linnet_filter_ready", "1 if the Bloom filter is in use, 0 if it is bypassed.")),
      bytes_meter_(metrics.gauge("linnet_filter_bytes", "Memory that the Bloom filter takes.")),
      seed_(random_number()) {
  reset();
}

bool CodeFilter::rules_out(const LinkKey& key) const {
  return is_whole_ && filter_ && !filter_->may_contain(hash_of(key));
}

void CodeFilter::add(const LinkKey& key) {
  if (filter_ && !filter_->add(hash_of(key))) {
    log_.warning(
        "The Bloom filter outgrew cache.filter_mb, so each new unknown code now costs a read of the store.");
    filter_.reset();
    ready_meter_.set(0);
  }
  bytes_meter_.set(filter_ ? static_cast<std::int64_t>(filter_->bytes()) : 0);
}

void CodeFilter::reset() {
  if (max_bytes_ > 0) filter_.emplace(max_bytes_);
  cursor_.clear();
  ++resets_;
  is_whole_ = false;
  ready_meter_.set(0);
}

Future<Done> CodeFilter::keep_building() {
  constexpr std::size_t page_size = 2000;
  while (filter_ && !is_whole_ && !is_reading_) {
    const Gate::Pass pass = gate_.enter();
    if (!pass) break;
    const std::uint64_t resets = resets_;
    is_reading_ = true;
    const auto reading = catching([&] { return store_.scan_keys(cursor_, page_size); });
    const auto page = co_await reading;
    is_reading_ = false;
    if (!page) break;
    if (resets != resets_) continue;

    for (const LinkKey& key : page->items) add(key);
    cursor_ = page->next_cursor;
    is_whole_ = cursor_.empty();
    ready_meter_.set(is_whole_ && filter_ ? 1 : 0);
  }
  co_return Done{};
}

std::uint64_t CodeFilter::hash_of(const LinkKey& key) const {
  return quick_hash(key.code, seed_ + static_cast<std::uint64_t>(key.domain));
}

}  // namespace linnet
