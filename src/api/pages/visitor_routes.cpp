#include "api/pages/visitor_routes.hpp"

#include "api/pages/link_notices.hpp"
#include "api/pages/targeting.hpp"
#include "safety/purger.hpp"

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

Meter& visit_meter(Metrics& metrics, std::string_view outcome) {
  return metrics.counter("linnet_visits_total", "Requests for short links, by their outcome.",
                         fmt::format("outcome=\"{}\"", outcome));
}

}  // namespace

VisitorRoutes::VisitorRoutes(Resolver& resolver, ClickPipeline& clicks, LinkService& links,
                             Passwords& passwords, VisitorGuard guard, Countries countries,
                             const RedirectPolicy& policy, LetterCase letter_case, const Clock& clock,
                             Metrics& metrics)
    : resolver_(resolver),
      cache_(resolver),
      pipeline_(clicks),
      clicks_(clicks.add_recorder()),
      links_(links),
      passwords_(passwords),
      guard_(std::move(guard)),
      countries_(std::move(countries)),
      policy_(policy),
      letter_case_(letter_case),
      clock_(clock),
      redirected_(visit_meter(metrics, "redirected")),
      refused_(visit_meter(metrics, "refused")),
      unknown_(visit_meter(metrics, "unknown")),
      failed_(visit_meter(metrics, "unavailable")) {}

bool VisitorRoutes::answer_from_cache(const Domain& domain, std::string_view path,
                                      const http::RequestHead& head, const http::Client& client,
                                      http::Response& response) {
  guard_.expect(client.address);
  const Instant now = clock_.now();
  bool is_answered = false;
  cache_.with_cached(domain.domain_id(), key_for(path), now, [&](const DestinationView& destination) {
    const OptionsView options(destination.options);
    is_answered = guard_.status_of(destination, options, now) == LinkStatus::active && !options.is_guarded();
    if (!is_answered) return;
    if (const std::optional<Error> refusal = guard_.admit(client.address, now)) [[unlikely]] {
      response = limited_response(*refusal, head);
    } else {
      redirect(destination, {head, client, now, head.field("Referer")}, response);
    }
  });
  return is_answered;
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

Future<std::optional<http::Response>> VisitorRoutes::answer(const Domain& domain, std::string_view path,
                                                            http::Request& request,
                                                            const std::function<bool()>& has_moved) {
  const http::RequestHead& head = request.head();
  const bool is_post = head.method == "POST";
  if (const auto refusal = guard_.admit_look_up(request.client().address, clock_.now()))
    co_return limited_response(*refusal, head);
  const auto looked_up = co_await find(domain.domain_id(), path);
  if (!looked_up) {
    failed_.add();
    co_return outage_response(head);
  }
  const std::optional<Found>& maybe = *looked_up;
  const Instant now = clock_.now();
  if (!maybe) {
    if (has_moved()) co_return std::nullopt;
    guard_.note_unknown(request.client().address, now);
    if (is_post) co_return std::nullopt;
    unknown_.add();
    if (is_a_visit(head))
      clicks_.record({.link = {.domain = domain.domain_id()}, .at = now, .missed_code = path});
    co_return unknown_response(domain, path, head);
  }

  const Found& found = *maybe;
  const auto destination = found.destination.as<std::string_view>();
  const OptionsView options(destination.options);
  const LinkStatus status = guard_.status_of(destination, options, now, found.spelling.rest);
  if (is_post && (!options.is_guarded() || found.spelling.is_preview || status == LinkStatus::scheduled))
    co_return std::nullopt;
  if (status != LinkStatus::active) {
    refused_.add();
    co_return refusal_response(status, destination, domain, path, guard_.report_url(domain, destination.code),
                               head);
  }
  if (found.spelling.is_preview) {
    refused_.add();
    co_return preview_response(
        destination,
        fmt::format("{}{}", head.path.substr(0, head.path.size() - path.size()), destination.code),
        guard_.report_url(domain, destination.code), head);
  }
  if (options.is_guarded()) co_return co_await guard(domain, path, found, request);
  http::Response response;
  redirect(destination, {head, request.client(), now, head.field("Referer"), found.spelling.rest}, response);
  co_return response;
}

Future<Result<std::optional<VisitorRoutes::Found>>> VisitorRoutes::find(DomainId domain,
                                                                        std::string_view path) {
  for (std::vector<Spelling> spellings = spellings_of(domain, path, letter_case_); !spellings.empty();) {
    std::vector<LinkKey> keys;
    keys.reserve(spellings.size());
    for (const Spelling& spelling : spellings) keys.push_back(spelling.key);
    Resolver::Answer answer = co_await resolver_.resolve(std::move(keys));
    if (!answer) co_return answer.error();
    std::optional<Destination>& destination = *answer;
    if (!destination) break;

    const LinkKey key = LinkKey::of(domain, Code::trusted(percent_decode(destination->code)), letter_case_);
    const auto matched = std::ranges::find(spellings, key, &Spelling::key);
    if (matched == spellings.end()) break;
    const OptionsView options(destination->options);
    if (matched->rest.empty() || options.forward_path)
      co_return Found{std::move(*destination), std::move(*matched)};
    spellings.erase(spellings.begin(), matched + 1);
  }
  co_return std::nullopt;
}

/// For an active link with a password or a limit on its clicks. Only the forms' POST, or a person's GET where
/// there is no password, learns the target.
Future<http::Response> VisitorRoutes::guard(const Domain& domain, std::string_view path, const Found& found,
                                            http::Request& request) {
  const http::RequestHead& head = request.head();
  const auto destination = found.destination.as<std::string_view>();
  const OptionsView options(destination.options);
  const bool is_post = head.method == "POST";
  Result<std::string> form;
  if (is_post) form = co_await request.body().read_all(max_form_bytes);
  const std::string referrer =
      is_post ? form_field(form.value_or(""), "referrer") : std::string(head.field("Referer"));

  std::optional<http::Response> refusal;
  if (!options.password_hash.empty() && !is_post) {
    refusal = password_response(std::nullopt, referrer, head);
  } else if (!options.password_hash.empty()) {
    Guess guess{fmt::format("link {}", static_cast<std::uint64_t>(destination.link.id)),
                request.client().address, std::string(options.password_hash),
                form_field(form.value_or(""), "password")};
    const Result<bool> is_right = co_await passwords_.check(std::move(guess));
    if (!is_right.value_or(false))
      refusal = password_response(
          is_right ? forbidden("That is not the password. Try again.") : is_right.error(), referrer, head);
  } else if (!is_post) {
    const bool is_bot = co_await pipeline_.is_bot(std::string(head.field("User-Agent")));
    if (is_bot || !is_a_visit(head)) refusal = button_response(referrer, head);
  }

  if (!refusal && options.max_clicks > 0) {
    LinkName name{domain.domain_id(), found.spelling.key.code};
    const Result<LinkStatus> status = co_await links_.spend_click(std::move(name));
    if (!status) {
      failed_.add();
      co_return outage_response(head);
    }
    if (*status != LinkStatus::active)
      refusal = refusal_response(*status, destination, domain, path,
                                 guard_.report_url(domain, destination.code), head);
  }
  if (refusal) {
    refused_.add();
    co_return std::move(*refusal);
  }
  http::Response response;
  redirect(destination, {head, request.client(), clock_.now(), referrer, found.spelling.rest}, response);
  co_return response;
}

void VisitorRoutes::redirect(const DestinationView& destination, const Passage& passage,
                             http::Response& response) {
  const http::RequestHead& head = passage.head;
  // After a 307 or 308, a browser would post the password on to the target.
  response.reset(head.method == "POST" ? 303 : static_cast<int>(destination.redirect_type));
  Choice choice{destination.target};
  RedirectPolicy::Buffer buffer;
  std::string_view cache_control = policy_.cache_control(destination, passage.now, buffer);
  if (destination.options.empty()) [[likely]] {
    response.add_field("Location", choice.target);
  } else {
    const OptionsView options(destination.options);
    if (options.varies())
      choice = choose_target(destination, options, head, passage.client.address, passage.now, countries_);
    if (options.varies() || options.is_guarded()) cache_control = "no-store";
    const std::string_view query = options.forward_query ? head.query : "";
    if (query.empty() && passage.rest.empty()) {
      response.add_field("Location", choice.target);
    } else {
      response.add_field("Location", forward(choice.target, passage.rest, query));
    }
  }
  response.add_field("X-Shortener-Code", destination.code);
  response.add_field("Cache-Control", cache_control);
  if (!policy_.tag_field.empty() && cache_control.starts_with("public")) {
    const auto tag = cache_tag(destination.link.domain, destination.code);
    response.add_field(policy_.tag_field, {tag.data(), tag.size()});
  }
  redirected_.add();
  if (is_a_visit(head)) {
    clicks_.record({destination.link, passage.now, passage.client.address, head.field("User-Agent"),
                    passage.referrer, source_in(head.query), "", choice.is_variant ? choice.target : ""});
  }
}

}  // namespace linnet::api
