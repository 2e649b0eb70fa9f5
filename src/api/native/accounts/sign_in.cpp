#include "api/native/accounts/sign_in.hpp"

#include "base/crypto/crypto.hpp"
#include "safety/checks/safety_checker.hpp"

namespace linnet::api {
namespace {

constexpr std::size_t device_id_digits = 16;
constexpr std::size_t device_token_digits = 48;

Cookie device_cookie(const ApiCall& call) { return {"linnet_device", call.bases.front()}; }

std::string device_token(std::string_view id, const User& user) {
  return (std::string(id) + to_hex(hmac_sha256(user.password_hash, id))).substr(0, device_token_digits);
}

/// The latest first.
std::vector<std::string_view> device_tokens(const ApiCall& call) {
  constexpr std::size_t most_users = 4;
  std::vector<std::string_view> tokens = split(device_cookie(call).read(call.request.head()), '.');
  std::erase_if(tokens, [](std::string_view token) {
    return token.size() != device_token_digits || !std::ranges::all_of(token, is_alphanumeric);
  });
  tokens.resize(std::min(tokens.size(), most_users));
  return tokens;
}

/// Empty unless the browser has signed in with the password that the user has.
std::string known_device(const ApiCall& call, const User& user) {
  for (const std::string_view token : device_tokens(call)) {
    if (!user.password_hash.empty() &&
        secrets_match(token, device_token(token.substr(0, device_id_digits), user)))
      return std::string(token);
  }
  return "";
}

}  // namespace

Future<Result<const User*>> check_sign_in(Passwords& passwords, const ApiCall& call, SignIn given) {
  const std::string email = check_email(given.email).value_or("");
  const auto* const user = call.directory->named<User>(email);
  Guess guess{"user " + email, call.request.client(), user == nullptr ? "" : user->password_hash,
              std::move(given.password)};
  if (user != nullptr)
    guess.known_device =
        call.caller.id == CallerId{user->id} ? call.credentials.token : known_device(call, *user);
  guess.has_solved_challenge = co_await call.safety->challenges().redeem(std::move(given.proof), call.now);

  Result<bool> is_right = co_await passwords.check(guess);
  if (!is_right && is_right.error().code == ErrorCode::rate_limited && passwords.needs_challenge(guess))
    is_right.error().message +=
        " Or sign in with a solved challenge from GET /api/v1/challenge as \"altcha\".";
  if (!is_right) co_return is_right.error();
  if (!*is_right)
    co_return make_error(ErrorCode::unauthorized, "The email address or the password is wrong.");
  co_return user;
}

http::Response with_session(http::Response response, const Issued<Session>& session, const User& user,
                            const ApiCall& call) {
  // Browsers keep no cookie for longer.
  constexpr std::chrono::days device_lifetime{400};
  Cookie::of_session(call.bases.front())
      .set(response, session.token, std::chrono::floor<Seconds>(session.record.expires_at - call.now));
  if (user.password_hash.empty()) return response;

  std::string own = known_device(call, user);
  if (own.empty()) own = device_token(to_hex(random_bytes(device_id_digits / 2)), user);
  std::string value = own;
  for (const std::string_view token : device_tokens(call)) {
    if (token != own) (value += '.') += token;
  }
  device_cookie(call).set(response, value, device_lifetime);
  return response;
}

}  // namespace linnet::api
