#pragma once

#include <atomic>

#include "base/async/future.hpp"
#include "base/observe/log.hpp"
#include "links/model/link.hpp"

namespace linnet {

class ModerationStore;

class LinkCatalog;
class LinkReader;
class NameClaims;

/// Claims the stems of the links that a store had before it kept claims, and reports each link whose stem
/// turns out to be another's. That is done once for a store. Any number of nodes may do it at once, and one
/// that is stopped starts again from the first link.
class StemSurvey {
 public:
  StemSurvey(LinkReader& links, LinkCatalog& catalog, NameClaims& claims, ModerationStore& store,
             const Clock& clock, const Log& log)
      : links_(links), catalog_(catalog), claims_(claims), store_(store), clock_(clock), log_(log) {}

  /// Until then, a new alias might be given a stem that is another's. Any thread may ask.
  [[nodiscard]] bool is_over() const { return is_over_; }

  /// True if there is more to do. For one call at a time.
  Future<Result<bool>> step();

 private:
  Future<Result<>> claim(std::vector<LinkKey> keys);
  Future<Result<>> report(LinkId link, LinkId holder);

  LinkReader& links_;
  LinkCatalog& catalog_;
  NameClaims& claims_;
  ModerationStore& store_;
  const Clock& clock_;
  const Log& log_;
  LogThrottle progress_lines_;
  std::string cursor_;
  std::uint64_t seen_ = 0;
  std::atomic<bool> is_over_ = false;
};

}  // namespace linnet
