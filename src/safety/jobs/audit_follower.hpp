#pragma once

#include "links/store/link_reader.hpp"
#include "safety/store/moderation_store.hpp"

namespace linnet {

/// Makes the audit log a durable queue for one job, of the links that have changed since the job first ran.
/// For one call at a time.
class AuditFollower {
 public:
  using IsWanted = bool (*)(const AuditEntry&);
  using Work = std::function<Future<Result<>>(std::vector<Link>)>;

  /// It leaves an entry alone until it is `delay` old.
  AuditFollower(std::string job, IsWanted is_wanted, Milliseconds delay, ModerationStore& store,
                LinkReader& links)
      : job_(std::move(job)), is_wanted_(is_wanted), delay_(delay), store_(store), links_(links) {}

  /// Gives its mark. The first time, that is `first`, or the log's end if that is absent.
  Future<Result<std::uint64_t>> start(std::optional<std::uint64_t> first = std::nullopt);

  /// Hands `work` the next links, as they are now, and moves on if it succeeds. True if there may be more.
  Future<Result<bool>> step(Instant now, Work work);

 private:
  std::string job_;
  IsWanted is_wanted_;
  Milliseconds delay_;
  ModerationStore& store_;
  LinkReader& links_;
  /// It may be past the stored mark, by entries that held no work.
  std::uint64_t reached_ = 0;
};

}  // namespace linnet
