#include "webhooks/webhook_rules.hpp"

#include <fmt/ranges.h>

#include "base/crypto/crypto.hpp"
#include "base/text/unicode.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {
namespace {

constexpr std::string_view secret_prefix = "whsec_";
constexpr auto all_events =
    std::to_array<std::string_view>({"link.created", "link.updated", "link.deleted", "link.restored",
                                     "link.erased", "link.moved", clicks_event});

Result<std::string> check_url(std::string_view text, bool allows_private) {
  constexpr std::size_t longest = 2048;
  if (text.size() > longest || has_control_character(text))
    return make_error(ErrorCode::invalid_url, "The URL must be one line of at most {} bytes.", longest);
  TRY_ASSIGN(const auto url, WebUrl::parse(text));
  if (!url.is_http())
    return make_error(ErrorCode::invalid_url, "The URL must start with https:// or http://.");
  const auto& address = url.host.address();
  if (!allows_private && (address ? !address->is_public() : url.host.is_local_name())) {
    return make_error(ErrorCode::invalid_url,
                      "The host {} is private. Use a public one, or set webhooks.allow_private.",
                      quote(url.host.text()));
  }
  return url.text();
}

}  // namespace

Result<Webhook> create_webhook(Revision& revision, std::string_view url,
                               std::optional<std::vector<std::string>> events, bool allows_private) {
  TRY(revision.require_room<Webhook>(20));
  TRY_ASSIGN(auto checked, check_url(url, allows_private));
  auto webhook = revision.make<Webhook>(revision.caller.workspace);
  webhook.url = std::move(checked);
  webhook.secret = std::string(secret_prefix) + to_base64(random_bytes(32));
  webhook.events = std::move(events).value_or(std::vector<std::string>(all_events.begin(), all_events.end()));
  const auto is_known = [](const std::string& event) {
    return std::ranges::find(all_events, event) != all_events.end();
  };
  if (webhook.events.empty() || webhook.events.size() > all_events.size() ||
      !std::ranges::all_of(webhook.events, is_known))
    return invalid("\"events\" must be some of {}.", fmt::join(all_events, ", "));
  revision.put(webhook);
  return webhook;
}

std::vector<std::string> signed_fields(const Webhook& webhook, const Delivery& delivery, Instant now) {
  const std::string key =
      from_base64(std::string_view(webhook.secret).substr(secret_prefix.size())).value_or("");
  std::string id = fmt::format("msg_{}_{}", webhook.id, delivery.id);
  if (delivery.nonce != 0) id += fmt::format("_{:x}", delivery.nonce);
  const std::int64_t seconds = now.time_since_epoch() / Seconds(1);
  return {"Content-Type: application/json", "webhook-id: " + id,
          fmt::format("webhook-timestamp: {}", seconds),
          "webhook-signature: v1," +
              to_base64(hmac_sha256(key, fmt::format("{}.{}.{}", id, seconds, delivery.body)))};
}

std::optional<Seconds> back_off(int attempts) {
  constexpr int most_attempts = 20;
  if (attempts >= most_attempts) return std::nullopt;
  return std::min(Seconds(1 << (attempts - 1)), longest_back_off);
}

}  // namespace linnet
