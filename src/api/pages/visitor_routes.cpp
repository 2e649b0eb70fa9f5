#include "api/pages/visitor_routes.hpp"

#include "api/pages/notice.hpp"
#include "resolve/spellings.hpp"

namespace linnet::api {
namespace {

constexpr Notice unknown_notice{ErrorCode::not_found, "There is no such link",
                                "Check it for a typing mistake or a missing end, or ask whoever sent it."};
constexpr Notice outage_notice{ErrorCode::unavailable, "This link cannot be looked up just now",
                               "The fault is ours, and the link may be fine. Try again in a moment."};

Notice notice_for(LinkStatus status, std::string_view target) {
  switch (status) {
    case LinkStatus::deleted:
      return {ErrorCode::gone, "This link was deleted",
              "Its owner removed it. Ask whoever sent it for a new one."};
    case LinkStatus::expired:
      return {ErrorCode::forbidden, "This link has expired",
              "It was made to work for a limited time. Ask whoever sent it for a new one."};
    case LinkStatus::disabled:
      return {ErrorCode::forbidden, "This link is disabled",
              "Its owner has switched it off. It may work again later."};
    case LinkStatus::banned:
      return {ErrorCode::forbidden, "This link is banned",
              "It was blocked for breaking this service's rules, and may have led somewhere harmful."};
    default: break;
  }
  return {std::nullopt, "This link may not be safe",
          "It is in quarantine while it is reviewed. It leads to the address below. Go there only if you "
          "trust it.",
          target};
}

/// How browsers mark a request that nobody has clicked for.
bool is_prefetch(const http::Field& field) {
  return (equals_ignoring_case(field.name, "Sec-Purpose") || equals_ignoring_case(field.name, "Purpose") ||
          equals_ignoring_case(field.name, "X-Purpose") || equals_ignoring_case(field.name, "X-Moz")) &&
         (contains(field.value, "prefetch") || contains(field.value, "preview"));
}

bool is_a_visit(const http::RequestHead& head) {
  return head.method == "GET" && std::ranges::none_of(head.fields, is_prefetch);
}

Meter& visit_meter(Metrics& metrics, std::string_view outcome) {
  return metrics.counter("linnet_visits_total", "Requests for short links, by their outcome.",
                         fmt::format("outcome=\"{}\"", outcome));
}

}  // namespace

VisitorRoutes::VisitorRoutes(Resolver& resolver, ClickPipeline& clicks, const RedirectPolicy& policy,
                             LetterCase letter_case, const Clock& clock, Metrics& metrics)
    : resolver_(resolver),
      cache_(resolver),
      clicks_(clicks.add_recorder()),
      policy_(policy),
      letter_case_(letter_case),
      clock_(clock),
      redirected_(visit_meter(metrics, "redirected")),
      refused_(visit_meter(metrics, "refused")),
      unknown_(visit_meter(metrics, "unknown")),
      failed_(visit_meter(metrics, "unavailable")) {}

bool VisitorRoutes::answer_from_cache(std::string_view code, const http::RequestHead& head,
                                      const http::Client& client, http::Response& response) {
  const Instant now = clock_.now();
  return cache_.with_cached(default_domain, key_for(code), now, [&](const DestinationView& destination) {
    follow(destination, head, client, now, response);
  });
}

/// Only a guess, which is right for the usual spelling. A key that needs Unicode's tables misses the cache
/// here, and the resolver finds it.
std::string_view VisitorRoutes::key_for(std::string_view code) {
  if (letter_case_ == LetterCase::matters && !contains(code, '%')) return code;
  key_.clear();
  append_percent_decoded(key_, code);
  if (letter_case_ == LetterCase::ignored) {
    for (char& c : key_) c = to_lower(c);
  }
  return key_;
}

Future<http::Response> VisitorRoutes::answer(std::string_view code, const http::Request& request) {
  std::vector<LinkKey> keys = keys_for_path(default_domain, percent_decode(code), letter_case_);
  const Resolver::Answer found = co_await resolver_.resolve(std::move(keys));
  if (!found) {
    failed_.add();
    co_return notice_response(outage_notice, request.head());
  }
  const std::optional<Destination>& destination = *found;
  if (!destination) {
    unknown_.add();
    if (is_a_visit(request.head()))
      clicks_.record({.link = {.domain = default_domain}, .at = clock_.now(), .missed_code = code});
    co_return notice_response(unknown_notice, request.head());
  }
  http::Response response;
  follow(destination->as<std::string_view>(), request.head(), request.client(), clock_.now(), response);
  co_return response;
}

void VisitorRoutes::follow(const DestinationView& destination, const http::RequestHead& head,
                           const http::Client& client, Instant now, http::Response& response) {
  if (const LinkStatus status = destination.lifecycle.status_at(now); status != LinkStatus::active) {
    refused_.add();
    response = notice_response(notice_for(status, destination.target), head);
    return;
  }
  RedirectPolicy::Buffer buffer;
  response.reset(static_cast<int>(destination.redirect_type));
  response.add_field("Location", destination.target);
  response.add_field("X-Shortener-Code", destination.code);
  response.add_field("Cache-Control", policy_.cache_control(destination, now, buffer));
  redirected_.add();
  if (is_a_visit(head)) {
    clicks_.record({destination.link, now, client.address, head.field("User-Agent"), head.field("Referer"),
                    source_in(head.query)});
  }
}

}  // namespace linnet::api
