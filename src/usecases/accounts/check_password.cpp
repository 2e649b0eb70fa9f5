#include "usecases/accounts/check_password.hpp"

#include <algorithm>

#include "accounts/people.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr std::size_t device_id_digits = 16;
constexpr std::size_t device_token_digits = 48;

std::string device_token(std::string_view id, const User& user) {
  return (std::string(id) + to_hex(hmac_sha256(user.password_hash, id))).substr(0, device_token_digits);
}

/// The latest first.
std::vector<std::string_view> split_tokens(std::string_view all) {
  constexpr std::size_t most_users = 4;
  std::vector<std::string_view> tokens = split(all, '.');
  std::erase_if(tokens, [](std::string_view token) {
    return token.size() != device_token_digits || !std::ranges::all_of(token, is_alphanumeric);
  });
  tokens.resize(std::min(tokens.size(), most_users));
  return tokens;
}

/// Empty unless the browser has signed in with the password that the user has.
std::string known_device(std::string_view tokens, const User& user) {
  for (const std::string_view token : split_tokens(tokens)) {
    if (!user.password_hash.empty() &&
        secrets_match(token, device_token(token.substr(0, device_id_digits), user)))
      return std::string(token);
  }
  return "";
}

}  // namespace

std::string device_tokens_after(std::string_view before, const User& user) {
  if (user.password_hash.empty()) return "";
  std::string own = known_device(before, user);
  if (own.empty()) own = device_token(to_hex(random_bytes(device_id_digits / 2)), user);
  std::string after = own;
  for (const std::string_view token : split_tokens(before)) {
    if (token != own) (after += '.') += token;
  }
  return after;
}

Future<Result<const User*>> CheckPassword::check(const CallContext& call, PasswordAttempt attempt) {
  const std::string email = check_email(attempt.email).value_or("");
  const auto* const user = call.directory->named<User>(email);
  Guess guess{"user " + email, call.client, user == nullptr ? "" : user->password_hash,
              std::move(attempt.password)};
  if (user != nullptr)
    guess.known_device =
        call.caller.id == CallerId{user->id} ? attempt.own_token : known_device(attempt.device_tokens, *user);
  guess.has_solved_challenge = co_await challenges_.redeem(std::move(attempt.proof), call.now);
  Result<bool> is_right = co_await passwords_.check(guess);
  if (!is_right && is_right.error().code == ErrorCode::rate_limited && passwords_.needs_challenge(guess))
    is_right.error().message +=
        " Or sign in with a solved challenge from GET /api/v1/challenge as \"altcha\".";
  CO_TRY(is_right);
  if (!*is_right)
    co_return make_error(ErrorCode::unauthorized, "The email address or the password is wrong.");
  co_return user;
}

Future<Result<std::string>> CheckPassword::hash_new(std::string password) {
  CO_TRY(check_new_password(password));
  co_return co_await passwords_.hash(std::move(password));
}

}  // namespace linnet
