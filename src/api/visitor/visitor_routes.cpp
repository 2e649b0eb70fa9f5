#include "api/visitor/visitor_routes.hpp"

#include "clicks/enrich/mail_networks.hpp"
#include "safety/cache_tag.hpp"
#include "usecases/visits/targeting.hpp"

namespace linnet::api {
namespace {

/// How browsers mark a request that nobody has clicked for.
bool is_prefetch(const http::Field& field) {
  return (equals_ignoring_case(field.name, "Sec-Purpose") || equals_ignoring_case(field.name, "Purpose") ||
          equals_ignoring_case(field.name, "X-Purpose") || equals_ignoring_case(field.name, "X-Moz")) &&
         (contains(field.value, "prefetch") || contains(field.value, "preview"));
}

bool is_a_visit(const http::RequestHead& head) {
  return head.method != "HEAD" && std::ranges::none_of(head.fields, is_prefetch);
}

/// With the part that was sent as the end of the path.
std::string query_of(const FoundLink& found, const http::RequestHead& head) {
  const std::string_view in_path = found.spelling.query;
  return fmt::format("{}{}{}", in_path, in_path.empty() || head.query.empty() ? "" : "&", head.query);
}

Meter& visit_meter(Metrics& metrics, std::string_view outcome) {
  return metrics.counter("linnet_visits_total", "Requests for short links, by their outcome.",
                         fmt::format("outcome=\"{}\"", outcome));
}

}  // namespace

VisitorRoutes::VisitorRoutes(FollowLink follow_link, Countries countries, const Parts& parts,
                             Metrics& metrics)
    : follow_link_(std::move(follow_link)),
      countries_(std::move(countries)),
      parts_(parts),
      clicks_(parts.clicks.add_recorder()),
      redirected_(visit_meter(metrics, "redirected")),
      refused_(visit_meter(metrics, "refused")),
      unknown_(visit_meter(metrics, "unknown")),
      failed_(visit_meter(metrics, "unavailable")) {}

bool VisitorRoutes::answer_from_cache(const Domain& domain, std::string_view path,
                                      const http::RequestHead& head, const http::Client& client,
                                      http::Response& response) {
  Sent sent;
  const std::string_view referrer = head.field("Referer");
  const auto write = [&](const DestinationView& destination, Instant now) {
    sent = write_redirect(destination, {head, client, now, referrer, head.query}, response);
  };
  const auto finish = [&](const DestinationView& destination, Instant now,
                          const std::optional<Error>& refusal) {
    if (refusal) [[unlikely]] {
      response = limited_response(*refusal, head);
    } else {
      count_redirect(destination, {head, client, now, referrer, head.query}, sent);
    }
  };
  return follow_link_.from_cache(domain, path, client, write, finish);
}

Future<std::optional<http::Response>> VisitorRoutes::answer(const Domain& domain, std::string_view path,
                                                            http::Request& request,
                                                            const std::function<bool()>& has_moved) {
  const http::RequestHead& head = request.head();
  const auto looked_up = co_await follow_link_.look_up(domain, path, request.client(), has_moved);
  if (!looked_up && looked_up.error().code == ErrorCode::rate_limited)
    co_return limited_response(looked_up.error(), head);
  if (!looked_up) {
    failed_.add();
    co_return outage_response(head);
  }
  const Detour detour{domain, path, head, follow_link_.guard(), parts_.notice_links};
  if (const std::optional<FoundLink>& found = *looked_up) co_return co_await follow(*found, detour, request);
  if (has_moved() || head.method == "POST") co_return std::nullopt;
  unknown_.add();
  if (is_a_visit(head))
    clicks_.record({.link = {.domain = domain.domain_id()}, .at = parts_.clock.now(), .missed_code = path});
  co_return unknown_response(detour);
}

Future<std::optional<http::Response>> VisitorRoutes::follow(const FoundLink& found, const Detour& detour,
                                                            http::Request& request) {
  const http::RequestHead& head = request.head();
  const Instant now = parts_.clock.now();
  const Result<Admission> admitted =
      follow_link_.admit(found, detour.domain, request.client(), head.method == "POST", now);
  if (!admitted) co_return limited_response(admitted.error(), head);
  const auto destination = found.destination.as<std::string_view>();
  switch (admitted->kind) {
    case Admission::Kind::takes_no_form: co_return std::nullopt;
    case Admission::Kind::guarded: co_return co_await open_guarded(found, detour, request, admitted->status);
    case Admission::Kind::refused:
      refused_.add();
      co_return refusal_response(admitted->status, destination, detour);
    case Admission::Kind::preview:
      refused_.add();
      co_return preview_response(
          destination,
          fmt::format("{}{}{}{}", head.path.substr(0, head.path.size() - detour.path.size()),
                      destination.code, head.query.empty() ? "" : "?",
                      percent_encode(head.query, can_be_forwarded)),
          detour.links.report_url(detour.domain, destination.code), head);
    case Admission::Kind::redirect: break;
  }
  http::Response response;
  redirect(destination,
           {head, request.client(), now, head.field("Referer"), query_of(found, head), found.spelling.rest},
           response);
  co_return response;
}

Future<http::Response> VisitorRoutes::open_guarded(const FoundLink& found, const Detour& detour,
                                                   http::Request& request, LinkStatus status) {
  const http::RequestHead& head = request.head();
  const auto destination = found.destination.as<std::string_view>();
  if (!OptionsView(destination.options).password_hash.empty() &&
      detour.links.base_url.is_in_the_clear(request, !detour.domain.host.empty())) {
    refused_.add();
    co_return clear_text_response(detour);
  }
  OpenAttempt attempt{.client = request.client(),
                      .user_agent = std::string(head.field("User-Agent")),
                      .is_a_visit = is_a_visit(head),
                      .is_form = head.method == "POST"};
  std::string referrer(head.field("Referer"));
  if (attempt.is_form) {
    const std::string form = (co_await request.body().read_all(max_form_bytes)).value_or("");
    referrer = form_field(form, "referrer");
    attempt.nonce = form_field(form, "nonce");
    attempt.password = form_field(form, "password");
    attempt.proof = form_field(form, "altcha");
  }
  const Result<Opening> opening = co_await parts_.guarded_links.open(found, status, std::move(attempt));
  if (!opening) {
    failed_.add();
    co_return outage_response(head);
  }

  if (opening->kind != Opening::Kind::open) refused_.add();
  switch (opening->kind) {
    case Opening::Kind::needs_password:
      co_return password_response(opening->failure, referrer, opening->challenge, head);
    case Opening::Kind::needs_button:
      co_return button_response(OptionsView(destination.options).max_clicks, referrer, head);
    case Opening::Kind::refused: co_return refusal_response(opening->status, destination, detour);
    case Opening::Kind::open: break;
  }
  http::Response response;
  redirect(destination,
           {head, request.client(), parts_.clock.now(), referrer, query_of(found, head), found.spelling.rest,
            opening->is_repeat},
           response);
  co_return response;
}

void VisitorRoutes::redirect(const DestinationView& destination, const Passage& passage,
                             http::Response& response) {
  count_redirect(destination, passage, write_redirect(destination, passage, response));
}

VisitorRoutes::Sent VisitorRoutes::write_redirect(const DestinationView& destination, const Passage& passage,
                                                  http::Response& response) {
  const http::RequestHead& head = passage.head;
  // After a 307 or 308, a browser would post the password on to the target.
  response.reset(head.method == "POST" ? 303 : static_cast<int>(destination.redirect_type));
  Choice choice{destination.target};
  RedirectPolicy::Buffer buffer;
  std::string_view cache_control = parts_.policy.cache_control(destination, passage.now, buffer);
  std::string_view location = choice.target;
  if (!destination.options.empty()) [[unlikely]] {
    const OptionsView options(destination.options);
    if (options.varies())
      choice =
          choose_target(destination, options,
                        {passage.client.address, head.field("User-Agent"), head.field("Accept-Language")},
                        passage.now, countries_);
    if (options.varies() || options.is_guarded()) cache_control = "";
    const std::string_view query = options.forward_query ? passage.query : "";
    location = choice.target;
    if (!query.empty() || !passage.rest.empty()) {
      forwarded_ = forward(choice.target, passage.rest, query);
      location = forwarded_;
    }
  }
  response.add_field("Location", location);
  response.add_field("X-Shortener-Code", destination.code);
  response.add_field("Cache-Control", cache_control.empty() ? http::never_cached : cache_control);
  if (!parts_.policy.tag_field.empty() && !cache_control.empty()) {
    const auto tag = cache_tag(destination.link.domain, destination.code);
    response.add_field(parts_.policy.tag_field, {tag.data(), tag.size()});
  }
  return {location, choice.is_variant ? choice.target : ""};
}

void VisitorRoutes::count_redirect(const DestinationView& destination, const Passage& passage,
                                   const Sent& sent) {
  const http::RequestHead& head = passage.head;
  redirected_.add();
  if (is_a_visit(head) && !passage.is_repeat) {
    const bool looks_attended =
        !passage.referrer.empty() || !head.field("Accept-Language").empty() || head.method == "POST";
    clicks_.record({destination.link, passage.now, passage.client.address, head.field("User-Agent"),
                    passage.referrer, source_in(passage.query), "", sent.variant,
                    campaign_in(sent.location, campaign_), looks_attended});
  }
}

}  // namespace linnet::api
