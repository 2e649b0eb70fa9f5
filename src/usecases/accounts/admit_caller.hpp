#pragma once

#include "accounts/identity/authenticator.hpp"
#include "base/async/future.hpp"
#include "safety/limits/limiter.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Decides who a request is from, and whether they have the right that it needs.
class AdmitCaller {
 public:
  AdmitCaller(Authenticator& authenticator, Limiter& limiter, bool allows_anonymous, const Clock& clock)
      : authenticator_(authenticator),
        limiter_(limiter),
        allows_anonymous_(allows_anonymous),
        clock_(clock) {}

  /// `workspace` is the one that the request names, or empty. The arguments must outlive the answer.
  Future<Result<Caller>> admit(const Credentials& credentials, std::string_view workspace, Right right);
  /// Call with each outcome of `admit` for a request, to count wrong guesses at a secret. It may refuse a
  /// right one.
  Result<> limit_guesses(const Credentials& given, const Remote& from, const Result<Caller>& caller);
  [[nodiscard]] bool allows_anonymous() const { return allows_anonymous_; }

 private:
  Authenticator& authenticator_;
  Limiter& limiter_;
  bool allows_anonymous_;
  const Clock& clock_;
};

}  // namespace linnet
