#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/async/future.hpp"
#include "base/async/thread_pool.hpp"
#include "base/crypto/crypto.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"

namespace linnet {

struct Guess {
  /// What the password guards, by any name that is its alone.
  std::string subject;
  Remote from;
  /// Empty if there is no such subject, which then takes as long to refuse.
  std::string hash;
  std::string password;
  /// Names a browser or a session that has proved the subject's password before. Such a guess has a count of
  /// its own, so that nobody else's can shut it out.
  std::string known_device;
  /// Whether it came with a solved challenge, which lets it past the counts that strangers can use up.
  bool has_solved_challenge = false;
};

/// Hashes passwords with Argon2id, on a thread of its own, and throttles wrong guesses. Any thread may call.
class Passwords {
 public:
  static constexpr std::size_t max_bytes = 1024;

  explicit Passwords(const Clock& clock) : clock_(clock) {}

  /// The password is UTF-8.
  Future<Result<std::string>> hash(std::string password);
  /// Takes any bytes. After too many wrong guesses, even a right one is `rate_limited`.
  Future<Result<bool>> check(Guess guess);

  /// Whether a guess that is refused would get its try with a solved challenge.
  [[nodiscard]] bool needs_challenge(Guess guess);

 private:
  /// Nothing if only the hash can tell.
  std::optional<Result<bool>> known_verdict(const Guess& guess);
  /// For one who holds the mutex.
  [[nodiscard]] bool is_throttled(const Guess& guess) const;
  Result<bool> judge(const Guess& guess);
  [[nodiscard]] std::string memo_of(const Guess& guess) const {
    return digest(secret_ + guess.hash + '\n' + guess.password);
  }

  const Clock& clock_;
  const std::string secret_ = random_bytes(32);
  std::atomic<int> waiting_ = 0;
  std::mutex mutex_;
  /// What follows is forgotten each minute.
  Instant minute_start_;
  std::unordered_map<std::string, int> wrong_guesses_;
  /// So that a link which many people open is not held to the speed of hashing.
  std::unordered_set<std::string> right_guesses_;
  ThreadPool thread_{"passwords", 1};
};

}  // namespace linnet
