#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <unordered_set>

#include "base/async/periodic.hpp"
#include "base/observe/log.hpp"
#include "links/targets/host_lists.hpp"
#include "safety/safety_options.hpp"

namespace linnet {

/// The operator's files of blocked and allowed targets and of reserved words. They are read again when they
/// change. Any thread may call.
class ListFiles {
 public:
  struct Content {
    HostLists hosts;
    /// The reserved words, with their case folded.
    std::unordered_set<std::string> reserved_words;
  };

  /// Fails if a file cannot be read. If a later reload fails, the lists stay as they were.
  static Result<std::unique_ptr<ListFiles>> open(const SafetyOptions& options, const Log& log);

  ListFiles(SafetyOptions options, const Log& log) : options_(std::move(options)), log_(log) {}

  /// A number that rises after each change of `content()`, and is cheaper to poll.
  [[nodiscard]] std::uint64_t version() const { return version_.load(std::memory_order_acquire); }
  [[nodiscard]] std::shared_ptr<const Content> content() const;

 private:
  Result<> reload_if_changed();

  SafetyOptions options_;
  const Log& log_;
  std::vector<std::filesystem::file_time_type> read_times_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Content> content_ = std::make_shared<Content>();
  std::atomic<std::uint64_t> version_ = 0;
  std::optional<Periodic> watcher_;
};

}  // namespace linnet
