#pragma once

// What the clients of Safe Browsing and Web Risk share. Any thread may call.

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>

#include "base/system/clock.hpp"
#include "http/client/client.hpp"

namespace linnet::google {

using Deadline = std::chrono::steady_clock::time_point;

/// The longest that an answer is cached, whatever lifetime the service gives it.
inline constexpr Seconds longest_verdict = std::chrono::days(1);

/// Sends a GET, and blocks. Fails unless the status is 200 or 400. If the deadline has already passed, the
/// error is `too_large`, as ThreatSource requires.
inline Result<http::Reply> get(const std::string& url, Deadline deadline) {
  const auto left = std::chrono::ceil<Seconds>(deadline - std::chrono::steady_clock::now());
  if (left <= Seconds(0)) return make_error(ErrorCode::too_large, "there was no time for all of the URLs");
  auto reply = http::fetch({.method = "GET",
                            .url = url,
                            .fields = {"User-Agent: Linnet"},
                            .goes_direct = false,
                            .timeout = std::max(left, Seconds(2)),
                            .most_reply_bytes = std::size_t{1} << 20});
  if (reply && reply->status == 429) return unavailable("its quota is used up");
  // A 400 usually means a URL that the service cannot check, but a wrong API key gets one too.
  if (reply && reply->status != 200 &&
      (reply->status != 400 || reply->body.find("API key") != std::string::npos))
    return unavailable("its status is {}{}", reply->status,
                       reply->status < 500 ? ". Check scan.api_key" : "");
  return reply;
}

/// A cache of the service's answers, each with its expiry. It is emptied when full. Any thread may call.
template <class Answer>
class AnswerCache {
 public:
  std::optional<Answer> find(const std::string& question) {
    const std::scoped_lock lock(mutex_);
    const auto found = answers_.find(question);
    return found != answers_.end() && found->second.second > std::chrono::steady_clock::now()
               ? std::optional(found->second.first)
               : std::nullopt;
  }

  void keep(const std::string& question, Answer answer, Seconds span) {
    constexpr std::size_t most = 100'000;
    const std::scoped_lock lock(mutex_);
    if (answers_.size() >= most) answers_.clear();
    answers_[question] = {std::move(answer), std::chrono::steady_clock::now() + span};
  }

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::pair<Answer, Deadline>> answers_;
};

}  // namespace linnet::google
