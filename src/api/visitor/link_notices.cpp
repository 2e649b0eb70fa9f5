#include "api/visitor/link_notices.hpp"

#include "accounts/domains.hpp"
#include "base/crypto/crypto.hpp"
#include "usecases/visits/targeting.hpp"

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

/// In a destination's path, the placeholder takes the request's path as it was sent, and the query goes
/// along. Further on, it takes the path as one value.
std::string filled_in(std::string destination, std::string_view path, std::string_view query) {
  const std::size_t at = destination.find(path_placeholder);
  if (at == std::string::npos) return destination;
  if (at > destination.find_first_of("?#"))
    return destination.replace(at, path_placeholder.size(),
                               percent_encode(percent_decode(path), is_unreserved));
  destination.replace(at, path_placeholder.size(), percent_encode(path, can_be_forwarded));
  return forward(destination, "", query);
}

/// Nothing for one that is empty or blocked.
std::optional<http::Response> redirect_to(const std::string& destination, VisitorGuard& guard) {
  if (destination.empty() || guard.blocks(destination)) return std::nullopt;
  return uncached_redirect(302, destination);
}

std::optional<http::Response> redirect_by(const std::string& destination, const Detour& detour) {
  return redirect_to(filled_in(destination, detour.path, detour.head.query), detour.guard);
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
  if (auto redirect = redirect_by(detour.domain.not_found_url, detour)) return std::move(*redirect);
  return notice_response({ErrorCode::not_found, "There is no such link",
                          "Check it for a typing mistake or a missing end, or ask whoever sent it."},
                         detour.head);
}

http::Response refusal_response(LinkStatus status, const DestinationView& destination, const Detour& detour) {
  if (status == LinkStatus::scheduled) return unknown_response(detour);
  if (status == LinkStatus::expired || status == LinkStatus::exhausted) {
    if (auto redirect = redirect_by(detour.domain.expired_url, detour)) return std::move(*redirect);
  }
  Notice notice = notice_for(status, OptionsView(destination.options).is_guarded() ? "" : destination.target);
  if (status == LinkStatus::quarantined) {
    if (destination.lifecycle.state == LinkState::flagged)
      notice.controls = advisory(detour.links.advisory_url);
    notice.controls += report_link(detour.links.report_url(detour.domain, destination.code));
  }
  return notice_response(notice, detour.head);
}

std::optional<http::Response> root_response(const Domain& domain, VisitorGuard& guard) {
  return redirect_to(filled_in(domain.root_url, "", ""), guard);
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
  const OptionsView options(destination.options);
  if (options.is_guarded()) {
    return notice_response(
        {std::nullopt, "This link's destination is hidden",
         "It has a password or a limited number of visits, so only opening it shows where it leads.", "",
         onward_link(short_path) + report_link(report_url)},
        head);
  }
  std::string targets;
  const auto list = [&](const auto& choice) {
    targets.append(choice.target) += "\n\n";
    return false;
  };
  options.find_variant(list);
  if (targets.empty()) list(destination);
  options.find_rule(list);
  return notice_response({std::nullopt, "Where this link leads",
                          options.varies() ? "Depending on the visitor, it leads to one of these addresses."
                                           : "It leads to this address.",
                          trim(targets), onward_link(short_path) + report_link(report_url)},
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
  }
  return notice_response(notice, head);
}

http::Response button_response(std::string_view referrer, const http::RequestHead& head) {
  return notice_response({std::nullopt, "This link is for a limited number of visits",
                          "Opening it uses one up, and that may be the last.", "", button_form(referrer)},
                         head);
}

}  // namespace linnet::api
