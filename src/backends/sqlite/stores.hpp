#pragma once

// The embedded back end: links.db, clicks.db and outbox.db, in the data directory.

#include <memory>
#include <string>

#include "backends/sql/side_stores.hpp"

namespace linnet::sqlite {

struct LinkStoreOptions {
  std::string path;
  /// For a new store. An existing one must match it, unless it is absent.
  std::optional<CodeFormat> format;
  /// How many changes the feed keeps, at least.
  std::uint64_t feed_length = 200'000;
};

Result<sql::MainStores> open_main_stores(const LinkStoreOptions& options, const Log& log, Metrics& metrics);

Result<std::unique_ptr<SegmentStore>> open_click_store(const std::string& path, const Log& log,
                                                       Metrics& metrics);

/// A file of its own, so that a long fold or a stalled click store delays no batch.
Result<std::unique_ptr<Outbox>> open_outbox(const std::string& path, const Log& log, Metrics& metrics);

}  // namespace linnet::sqlite
