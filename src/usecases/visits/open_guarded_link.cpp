#include "usecases/visits/open_guarded_link.hpp"

#include "clicks/enrich/mail_networks.hpp"

namespace linnet {
namespace {

/// Names one form that one visitor sent. Nothing can be learnt from it without the nonce, which is not
/// stored.
std::string receipt_for(const OpenAttempt& attempt) {
  if (attempt.nonce.empty()) return "";
  return digest(digest(attempt.nonce) + digest(attempt.client.address.customer()) +
                digest(attempt.user_agent));
}

}  // namespace

Future<Result<Opening>> OpenGuardedLink::open(const FoundLink& found, LinkStatus status,
                                              OpenAttempt attempt) {
  const OptionsView options(found.destination.options);
  // A form that finds the link used up may be the second tap of the one that used it up.
  const bool is_used_up = status == LinkStatus::exhausted;
  const Opening refusal{.kind = Opening::Kind::refused, .status = status};
  if (is_used_up && attempt.nonce.empty()) co_return refusal;

  Opening opening;
  if (!options.password_hash.empty()) {
    opening = co_await check_password(found, attempt);
  } else if (!attempt.is_form) {
    const bool needs_button = co_await may_be_unattended(attempt);
    if (needs_button) opening.kind = Opening::Kind::needs_button;
  }
  if (opening.kind != Opening::Kind::open) co_return is_used_up ? refusal : opening;
  if (options.max_clicks == 0) co_return opening;

  CO_TRY_ASSIGN(const Spending spending,
                co_await editor_.spend_click(found.spelling.key, receipt_for(attempt)));
  opening.is_repeat = spending.is_repeat;
  if (!spending.is_granted)
    opening = {.kind = Opening::Kind::refused, .status = spending.link.status_at(clock_.now())};
  co_return opening;
}

Future<Opening> OpenGuardedLink::check_password(const FoundLink& found, const OpenAttempt& attempt) {
  Guess guess{fmt::format("link {}", static_cast<std::uint64_t>(found.destination.link.id)), attempt.client,
              std::string(OptionsView(found.destination.options).password_hash), attempt.password};
  Opening asking{.kind = Opening::Kind::needs_password};
  if (attempt.is_form) {
    guess.has_solved_challenge = co_await challenges_.redeem(attempt.proof, clock_.now());
    const Result<bool> is_right = co_await passwords_.check(guess);
    if (is_right.value_or(false)) co_return Opening();
    asking.failure = is_right ? forbidden("That is not the password. Try again.") : is_right.error();
  }
  if (!passwords_.needs_challenge(guess)) co_return asking;
  asking.challenge = challenges_.make(clock_.now());
  if (asking.failure && asking.failure->code == ErrorCode::rate_limited && attempt.proof.empty())
    asking.failure->message =
        "There were too many wrong passwords, so yours was not checked. Type it once more.";
  co_return asking;
}

/// Whether a request may have been sent with nobody there to see the target.
Future<bool> OpenGuardedLink::may_be_unattended(const OpenAttempt& attempt) {
  if (!attempt.is_a_visit || is_mail_network(attempt.client.address)) co_return true;
  const AgentKind kind = co_await agents_.kind_of(attempt.user_agent);
  co_return kind != AgentKind::person;
}

}  // namespace linnet
