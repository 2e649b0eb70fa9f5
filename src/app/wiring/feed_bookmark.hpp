#pragma once

#include <string>

#include "base/async/periodic.hpp"
#include "links/store/change_feed.hpp"

namespace linnet {

/// Keeps in a file how far the shared store's feed had come. A database that is restored from a snapshot
/// while the nodes are stopped looks no different otherwise, and would give its lost links' codes out again.
class FeedBookmark {
 public:
  /// Blocks while it shows the store the last position noted, which starts a new epoch if the store is behind
  /// it.
  static Result<std::unique_ptr<FeedBookmark>> open(const std::string& path, ChangeFeed& store);

  FeedBookmark(std::string path, ChangeFeed& store, FeedPosition noted);
  ~FeedBookmark();

 private:
  Future<Result<bool>> note();

  std::string path_;
  ChangeFeed& store_;
  FeedPosition noted_;
  std::optional<Periodic> timer_;
};

}  // namespace linnet
