#pragma once

#include "base/async/future.hpp"
#include "safety/limits/limiter.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// The reason for a report or a rule: one line, of a bounded length.
Result<std::string> check_reason(std::string_view text);

/// Takes anybody's report of a link, for the moderation queue.
class ReportAbuse {
 public:
  ReportAbuse(ModerationStore& store, LinkReader& links, Limiter& limiter)
      : store_(store), links_(links), limiter_(limiter) {}

  Future<Result<>> file(const CallContext& call, std::string short_url, std::string text);

 private:
  ModerationStore& store_;
  LinkReader& links_;
  Limiter& limiter_;
};

}  // namespace linnet
