#pragma once

// The embedded back end: links.db and clicks.db, in the data directory.

#include <memory>
#include <string>

#include "base/log.hpp"
#include "base/metrics.hpp"
#include "clicks/click_store.hpp"
#include "links/link_store.hpp"

namespace linnet::sqlite {

struct LinkStoreOptions {
  std::string path;
  /// For a new store. An existing one must match it.
  CodeFormat format;
  /// How many changes the feed keeps, at least.
  std::uint64_t feed_length = 200'000;
};

Result<std::unique_ptr<LinkStore>> open_link_store(const LinkStoreOptions& options, const Log& log,
                                                   Metrics& metrics);

/// One file is both a node's outbox and its click store.
class ClickFile : public Outbox, public ClickStore {};

Result<std::unique_ptr<ClickFile>> open_click_file(const std::string& path, const Log& log, Metrics& metrics);

}  // namespace linnet::sqlite
