#include "base/crypto/passwords.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

// The least that OWASP recommends for Argon2id.
constexpr std::size_t memory_bytes = std::size_t{19} << 20;
constexpr unsigned passes = 2;

/// Puts a password in NFC, since keyboards differ in how they encode an accented letter.
std::string normalised(const std::string& password) {
  return is_utf8(password) ? to_nfc(password) : password;
}

Result<std::string> argon2id(const std::string& password) {
  std::array<char, crypto_pwhash_STRBYTES> text{};
  if (crypto_pwhash_str_alg(text.data(), password.data(), password.size(), passes, memory_bytes,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return unavailable("There is no memory to hash a password with.");
  }
  return std::string(text.data());
}

/// A count of wrong guesses, and how many it may have in a minute.
struct GuessLimit {
  std::string name;
  int most;
  bool yields_to_challenge = false;
};

std::vector<GuessLimit> limits_for(const Guess& guess) {
  if (!guess.known_device.empty()) return {{'d' + digest(guess.known_device), 5}};
  const std::string network(guess.from.address.customer());
  const std::string subject = digest(guess.subject);
  const bool is_shared = guess.from.may_be_everybody();
  return {{'b' + subject + network, 5, is_shared}, {'n' + network, 30, is_shared}, {'s' + subject, 60, true}};
}

}  // namespace

Future<Result<std::string>> Passwords::hash(std::string password) {
  if (password.size() > max_bytes)
    return ready<Result<std::string>>(invalid("A password has at most {} bytes.", max_bytes));
  return run_on(thread_, [password = std::move(password)] { return argon2id(normalised(password)); });
}

Future<Result<bool>> Passwords::check(Guess guess) {
  constexpr int most_waiting = 200;
  if (guess.password.size() > max_bytes) guess.password.clear();
  if (auto verdict = known_verdict(guess)) return ready(std::move(*verdict));
  if (waiting_ >= most_waiting)
    return ready<Result<bool>>(unavailable("Too many passwords are being checked."));
  ++waiting_;
  return run_on(thread_, [this, guess = std::move(guess)] {
    --waiting_;
    // The throttle is checked again on this thread, where guesses run one at a time, so that sending many at
    // once gains no extra tries.
    auto verdict = known_verdict(guess);
    return verdict ? std::move(*verdict) : judge(guess);
  });
}

std::optional<Result<bool>> Passwords::known_verdict(const Guess& guess) {
  const Instant now = clock_.now();
  const std::scoped_lock lock(mutex_);
  if (std::chrono::abs(now - minute_start_) >= std::chrono::minutes(1)) {
    minute_start_ = now;
    wrong_guesses_.clear();
    right_guesses_.clear();
  }
  if (is_throttled(guess))
    return make_error(ErrorCode::rate_limited, "There were too many wrong passwords. Try again in a minute.");
  if (right_guesses_.contains(memo_of(guess))) return true;
  return std::nullopt;
}

bool Passwords::is_throttled(const Guess& guess) const {
  return std::ranges::any_of(limits_for(guess), [&](const GuessLimit& limit) {
    const auto count = wrong_guesses_.find(limit.name);
    return count != wrong_guesses_.end() && count->second >= limit.most &&
           !(limit.yields_to_challenge && guess.has_solved_challenge);
  });
}

bool Passwords::needs_challenge(Guess guess) {
  const std::scoped_lock lock(mutex_);
  guess.has_solved_challenge = false;
  if (!is_throttled(guess)) return false;
  guess.has_solved_challenge = true;
  return !is_throttled(guess);
}

Result<bool> Passwords::judge(const Guess& guess) {
  const std::string password = normalised(guess.password);
  if (guess.hash.empty()) std::ignore = argon2id(password);
  const bool is_right = !guess.hash.empty() &&
                        crypto_pwhash_str_verify(guess.hash.c_str(), password.data(), password.size()) == 0;
  const std::scoped_lock lock(mutex_);
  if (is_right) {
    right_guesses_.insert(memo_of(guess));
  } else {
    for (const GuessLimit& limit : limits_for(guess)) ++wrong_guesses_[limit.name];
  }
  return is_right;
}

}  // namespace linnet
