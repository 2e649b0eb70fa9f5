#include "api/visitor/link_notices.hpp"

#include <fmt/ranges.h>

#include "api/responses.hpp"
#include "base/crypto/crypto.hpp"
#include "usecases/visits/refusals.hpp"

namespace linnet::api {
namespace {

Notice notice_for(LinkStatus status, std::string_view target) {
  switch (status) {
    case LinkStatus::deleted:
      return {ErrorCode::gone, "This link was deleted",
              "Its owner removed it. Ask whoever sent it for a new one."};
    case LinkStatus::expired:
      return {ErrorCode::forbidden, "This link has expired",
              "It was made to work for a limited time. Ask whoever sent it for a new one."};
    case LinkStatus::exhausted:
      return {ErrorCode::forbidden, "This link has been used up",
              "It was made for a limited number of visits. Ask whoever sent it for a new one."};
    case LinkStatus::disabled:
      return {ErrorCode::forbidden, "This link is disabled",
              "Its owner has switched it off. It may work again later."};
    case LinkStatus::banned:
      return {ErrorCode::forbidden, "This link is banned",
              "It was blocked for breaking this service's rules, and may have led somewhere harmful."};
    default: break;
  }
  if (target.empty())
    return {std::nullopt, "This link may not be safe", "It is in quarantine while it is reviewed."};
  return {std::nullopt, "This link may not be safe",
          "It is in quarantine while it is reviewed. It leads to the address below. Go there only if you "
          "trust it.",
          target};
}

http::Response unknown_page(const http::RequestHead& head) {
  return notice_response({ErrorCode::not_found, "There is no such link",
                          "Check it for a typing mistake or a missing end, or ask whoever sent it."},
                         head);
}

}  // namespace

std::string NoticeLinks::report_url(const Domain& domain, std::string_view encoded_code) const {
  const WebUrl& base = base_url.url();
  const std::string root = base.text();
  const std::string short_url =
      (domain.host.empty() ? root : base.scheme + "://" + domain.host + '/') + std::string(encoded_code);
  // The server may not know its own address, and on its default domain it need not.
  return fmt::format("{}app/report?short_url={}", domain.host.empty() ? base.rest : root,
                     percent_encode(short_url, is_unreserved));
}

http::Response unknown_response(const Detour& detour) {
  const Refusal refusal = refuse_unknown({detour.domain, detour.path, detour.head.query}, detour.guard);
  return refusal.redirect_to.empty() ? unknown_page(detour.head)
                                     : uncached_redirect(302, refusal.redirect_to);
}

http::Response refusal_response(LinkStatus status, const DestinationView& destination, const Detour& detour) {
  const Refusal refusal =
      refuse_link(status, destination, {detour.domain, detour.path, detour.head.query}, detour.guard);
  if (!refusal.redirect_to.empty()) return uncached_redirect(302, refusal.redirect_to);
  if (!refusal.status) return unknown_page(detour.head);
  Notice notice = notice_for(*refusal.status, refusal.target);
  if (refusal.status == LinkStatus::exhausted && OptionsView(destination.options).max_clicks == 1)
    notice.message = "It was made to work only once. Ask whoever sent it for a new one.";
  if (refusal.status == LinkStatus::quarantined) {
    if (destination.lifecycle.state == LinkState::flagged)
      notice.controls = advisory(detour.links.advisory_url);
    notice.controls += report_link(detour.links.report_url(detour.domain, destination.code));
  }
  return notice_response(notice, detour.head);
}

std::optional<http::Response> root_response(const Domain& domain, VisitorGuard& guard) {
  const std::string destination = root_destination(domain, guard);
  return destination.empty() ? std::nullopt : std::optional(uncached_redirect(302, destination));
}

http::Response clear_text_response(const Detour& detour) {
  const http::RequestHead& head = detour.head;
  const BaseUrl& base = detour.links.base_url;
  if (claims_https(head)) {
    const Error refusal = base.refusal_in_the_clear();
    return notice_response({refusal.code, "This link needs a secure connection", refusal.message}, head);
  }
  const std::string origin =
      detour.domain.host.empty() ? base.url().origin() : "https://" + detour.domain.host;
  http::Response response = see_other(secure_url(origin, head.path, head.query));
  response.forbid_caching_by_default();
  return response;
}

http::Response limited_response(const Error& refusal, const http::RequestHead& head) {
  return notice_response({refusal.code, "Please wait a moment", refusal.message, "", "", refusal.retry_after},
                         head);
}

http::Response outage_response(const http::RequestHead& head) {
  return notice_response({ErrorCode::unavailable, "This link cannot be looked up just now",
                          "The fault is ours, and the link may be fine. Try again in a moment."},
                         head);
}

http::Response preview_response(const DestinationView& destination, std::string_view short_path,
                                std::string_view report_url, const http::RequestHead& head) {
  const std::vector<std::string_view> targets = previewed_targets(destination);
  if (targets.empty()) {
    return notice_response(
        {std::nullopt, "This link's destination is hidden",
         "It has a password or a limited number of visits, so only opening it shows where it leads.", "",
         onward_link(short_path) + report_link(report_url)},
        head);
  }
  const std::string listed = fmt::format("{}", fmt::join(targets, "\n\n"));
  return notice_response({std::nullopt, "Where this link leads",
                          OptionsView(destination.options).varies()
                              ? "Depending on the visitor, it leads to one of these addresses."
                              : "It leads to this address.",
                          listed, onward_link(short_path) + report_link(report_url)},
                         head);
}

http::Response password_response(const std::optional<Error>& failure, std::string_view referrer,
                                 std::string_view challenge, const http::RequestHead& head) {
  Notice notice{std::nullopt, "This link has a password", "Ask whoever sent you the link for it."};
  if (!challenge.empty()) notice.script_nonce = random_token();
  notice.controls =
      password_form(referrer, challenge.empty() ? "" : challenge_field(challenge, notice.script_nonce));
  if (failure) {
    notice.error = failure->code;
    notice.message = failure->message;
    notice.is_alert = true;
  }
  return notice_response(notice, head);
}

http::Response button_response(std::uint64_t max_clicks, std::string_view referrer,
                               const http::RequestHead& head) {
  if (max_clicks == 1)
    return notice_response(
        {std::nullopt, "This link works only once", "Opening it uses it up.", "", button_form(referrer)},
        head);
  return notice_response({std::nullopt, "This link is for a limited number of visits",
                          "Opening it uses one up, and that may be the last.", "", button_form(referrer)},
                         head);
}

}  // namespace linnet::api
