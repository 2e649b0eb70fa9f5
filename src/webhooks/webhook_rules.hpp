#pragma once

#include "accounts/revision.hpp"
#include "webhooks/delivery.hpp"

namespace linnet {

inline constexpr std::string_view clicks_event = "clicks";

inline bool wants(const Webhook& webhook, std::string_view event) {
  return std::ranges::find(webhook.events, event) != webhook.events.end();
}

/// In the caller's workspace. With no events named, it gets them all.
Result<Webhook> create_webhook(Revision& revision, std::string_view url,
                               std::optional<std::vector<std::string>> events, bool allows_private);

/// The header fields of one attempt, as Standard Webhooks has them. Each is "Name: value".
std::vector<std::string> signed_fields(const Webhook& webhook, const Delivery& delivery, Instant now);

/// How long to wait after this many failed attempts. Nothing if the delivery is to be given up.
std::optional<Seconds> back_off(int attempts);
inline constexpr Seconds longest_back_off{3600};

}  // namespace linnet
