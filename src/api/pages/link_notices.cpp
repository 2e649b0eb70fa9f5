#include "api/pages/link_notices.hpp"

#include "accounts/domains.hpp"
#include "api/pages/targeting.hpp"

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
http::Response redirect_by(std::string destination, std::string_view path, std::string_view query) {
  const std::size_t at = destination.find(path_placeholder);
  if (at == std::string::npos) return uncached_redirect(302, destination);
  if (at > destination.find_first_of("?#"))
    return uncached_redirect(302, destination.replace(at, path_placeholder.size(),
                                                      percent_encode(percent_decode(path), is_unreserved)));
  destination.replace(at, path_placeholder.size(), percent_encode(path, can_be_forwarded));
  return uncached_redirect(302, forward(destination, "", query));
}

}  // namespace

http::Response unknown_response(const Domain& domain, std::string_view path, const http::RequestHead& head) {
  if (!domain.not_found_url.empty()) return redirect_by(domain.not_found_url, path, head.query);
  return notice_response({ErrorCode::not_found, "There is no such link",
                          "Check it for a typing mistake or a missing end, or ask whoever sent it."},
                         head);
}

http::Response refusal_response(LinkStatus status, const DestinationView& destination, const Domain& domain,
                                std::string_view path, std::string_view report_url,
                                const http::RequestHead& head) {
  if (status == LinkStatus::scheduled) return unknown_response(domain, path, head);
  if ((status == LinkStatus::expired || status == LinkStatus::exhausted) && !domain.expired_url.empty())
    return redirect_by(domain.expired_url, path, head.query);
  Notice notice = notice_for(status, OptionsView(destination.options).is_guarded() ? "" : destination.target);
  if (status == LinkStatus::quarantined) notice.controls = report_link(report_url);
  return notice_response(notice, head);
}

std::optional<http::Response> root_response(const Domain& domain) {
  if (domain.root_url.empty()) return std::nullopt;
  return redirect_by(domain.root_url, "", "");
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
                                 const http::RequestHead& head) {
  Notice notice{std::nullopt, "This link has a password", "Whoever sent you the link can tell you it.", "",
                password_form(referrer)};
  if (failure) {
    notice.error = failure->code;
    notice.message = failure->message;
  }
  return notice_response(notice, head);
}

http::Response button_response(std::string_view referrer, const http::RequestHead& head) {
  return notice_response({std::nullopt, "This link can be opened only a few times",
                          "Opening it uses one of them up.", "", button_form(referrer)},
                         head);
}

}  // namespace linnet::api
