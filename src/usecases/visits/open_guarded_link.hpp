#pragma once

#include "base/async/future.hpp"
#include "base/crypto/passwords.hpp"
#include "clicks/capture/click_pipeline.hpp"
#include "links/link_editor.hpp"
#include "safety/limits/challenge.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"
#include "usecases/visits/follow_link.hpp"

namespace linnet {

struct OpenAttempt {
  Remote client;
  std::string user_agent;
  /// False for a HEAD request or a prefetch.
  bool is_a_visit = true;
  /// Whether it is a button's or a password's form, which may have the three texts below.
  bool is_form = false;
  std::string nonce;
  std::string password;
  /// A solved challenge.
  std::string proof;
};

struct Opening {
  enum class Kind : std::uint8_t { open, needs_password, needs_button, refused };

  Kind kind = Kind::open;
  /// If it is open: whether this is the same form again, whose click was counted the first time.
  bool is_repeat = false;
  /// If it is refused: why.
  LinkStatus status = LinkStatus::active;
  /// If it needs the password: why the last try failed, and the challenge that the next must solve, if any.
  std::optional<Error> failure;
  std::string challenge;
};

/// Decides a visit to a link with a password or a limit on its clicks. Only a form, or a person's request
/// where there is no password, learns the target.
class OpenGuardedLink {
 public:
  OpenGuardedLink(LinkEditor& editor, Passwords& passwords, const Challenges& challenges,
                  ClickPipeline& agents, const Clock& clock)
      : editor_(editor), passwords_(passwords), challenges_(challenges), agents_(agents), clock_(clock) {}

  /// The link is active or used up, and must outlive the answer. Fails only if its click cannot be spent.
  Future<Result<Opening>> open(const FoundLink& found, LinkStatus status, OpenAttempt attempt);

 private:
  Future<Opening> check_password(const FoundLink& found, const OpenAttempt& attempt);
  Future<bool> may_be_unattended(const OpenAttempt& attempt);

  LinkEditor& editor_;
  Passwords& passwords_;
  const Challenges& challenges_;
  ClickPipeline& agents_;
  const Clock& clock_;
};

}  // namespace linnet
