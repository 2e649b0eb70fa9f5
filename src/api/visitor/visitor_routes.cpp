#include "api/visitor/visitor_routes.hpp"

#include "api/visitor/targeting.hpp"
#include "clicks/enrich/mail_networks.hpp"
#include "safety/jobs/purger.hpp"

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

/// Nothing can be learnt from it without the nonce, which is not stored.
std::string receipt_for(std::string_view nonce, const http::Request& request) {
  if (nonce.empty()) return "";
  return digest(digest(nonce) + digest(request.client().address.customer()) +
                digest(request.head().field("User-Agent")));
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
  const std::string_view key = key_for(path);
  const Limiter::Visit visit = guard_.limiter().expect_visit(client.address, domain.domain_id(), key);
  const Instant now = clock_.now();
  bool is_answered = false;
  cache_.with_cached(domain.domain_id(), key, now, [&](const DestinationView& destination) {
    const OptionsView options(destination.options);
    is_answered =
        guard_.status_of(destination, options, domain, now) == LinkStatus::active && !options.is_guarded();
    if (!is_answered) return;
    // Written before the limit is known, since the limiter's memory arrives meanwhile.
    const Passage passage{head, client, now, head.field("Referer")};
    const std::string_view variant = write_redirect(destination, passage, response);
    if (const std::optional<Error> refusal = guard_.limiter().admit_visit(client, visit, now)) [[unlikely]] {
      response = limited_response(*refusal, head);
    } else {
      count_redirect(destination, passage, variant);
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
  const http::Client& client = request.client();
  Limiter& limiter = guard_.limiter();
  const Seconds scan_wait = limiter.wait_for(LimitName::unknown_codes, client, clock_.now());
  const bool takes_turns = scan_wait > Seconds(0) && !is_at_hand(domain.domain_id(), path);
  if (takes_turns) {
    const auto wait = limiter.look_up_turns().take(client.address, std::chrono::steady_clock::now());
    if (!wait) co_return limited_response(limiter.refusal(LimitName::unknown_codes, Seconds(1)), head);
    const Milliseconds span = *wait;
    if (span > Milliseconds(0)) co_await resolver_.pause(span);
  }

  const auto looked_up = co_await find(domain.domain_id(), path);
  if (!looked_up) {
    failed_.add();
    co_return outage_response(head);
  }
  const Detour detour{domain, path, head, guard_};
  if (const std::optional<Found>& found = *looked_up) {
    if (takes_turns) limiter.look_up_turns().give_back(client.address);
    co_return co_await follow(*found, detour, request);
  }

  if (has_moved()) co_return std::nullopt;
  const Instant now = clock_.now();
  limiter.take_here(LimitName::unknown_codes, client, now);
  // Where the domain has a destination for it, it may be a real link of the server before this one.
  if (takes_turns && domain.not_found_url.empty())
    co_return limited_response(limiter.refusal(LimitName::unknown_codes, scan_wait), head);
  if (head.method == "POST") co_return std::nullopt;
  unknown_.add();
  if (is_a_visit(head))
    clicks_.record({.link = {.domain = domain.domain_id()}, .at = now, .missed_code = path});
  co_return unknown_response(detour);
}

/// Whether the cache shows that a path leads to some link, so that asking for it is no guess.
bool VisitorRoutes::is_at_hand(DomainId domain, std::string_view path) {
  const Instant now = clock_.now();
  bool forwards = false;
  cache_.with_cached(domain, key_for(cut(path, '/').before), now, [&](const DestinationView& first) {
    forwards = OptionsView(first.options).forward_path;
  });
  return forwards || cache_.with_cached(domain, key_for(path), now, [](const DestinationView&) {});
}

Future<std::optional<http::Response>> VisitorRoutes::follow(const Found& found, const Detour& detour,
                                                            http::Request& request) {
  const http::RequestHead& head = request.head();
  const bool is_post = head.method == "POST";
  const Instant now = clock_.now();
  const auto destination = found.destination.as<std::string_view>();
  const LinkKey& key = found.spelling.key;
  const Limiter::Visit visit = guard_.limiter().expect_visit(request.client().address, key.domain, key.code);
  if (const auto refusal = guard_.limiter().admit_visit(request.client(), visit, now))
    co_return limited_response(*refusal, head);

  const OptionsView options(destination.options);
  const LinkStatus status = guard_.status_of(destination, options, detour.domain, now, found.spelling.rest);
  if (is_post && (!options.is_guarded() || found.spelling.is_preview || status == LinkStatus::scheduled))
    co_return std::nullopt;
  // A form that finds the link used up may be the second tap of the one that used it up.
  if (status != LinkStatus::active && (!is_post || status != LinkStatus::exhausted)) {
    refused_.add();
    co_return refusal_response(status, destination, detour);
  }
  if (found.spelling.is_preview) {
    refused_.add();
    co_return preview_response(
        destination,
        fmt::format("{}{}", head.path.substr(0, head.path.size() - detour.path.size()), destination.code),
        guard_.report_url(detour.domain, destination.code), head);
  }
  if (options.is_guarded()) co_return co_await guard(found, detour, request, status);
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

/// For a link with a password or a limit on its clicks, which is active or used up. Only the forms' POST, or
/// a person's GET where there is no password, learns the target.
Future<http::Response> VisitorRoutes::guard(const Found& found, const Detour& detour, http::Request& request,
                                            LinkStatus status) {
  const http::RequestHead& head = request.head();
  const auto destination = found.destination.as<std::string_view>();
  const OptionsView options(destination.options);
  Form form{std::string(head.field("Referer"))};
  if (head.method == "POST") {
    const std::string body = (co_await request.body().read_all(max_form_bytes)).value_or("");
    form = {form_field(body, "referrer"), form_field(body, "nonce"), form_field(body, "password"),
            form_field(body, "altcha")};
  }

  std::optional<http::Response> refusal;
  const bool is_used_up = status == LinkStatus::exhausted;
  if (!options.password_hash.empty() && (!is_used_up || !form.nonce.empty())) {
    refusal = co_await check_password(destination, request, form);
  } else if (head.method != "POST") {
    const bool needs_button = co_await may_be_unattended(request);
    if (needs_button) refusal = button_response(form.referrer, head);
  }
  if (is_used_up && (refusal || form.nonce.empty())) refusal = refusal_response(status, destination, detour);

  bool is_repeat = false;
  if (!refusal && options.max_clicks > 0) {
    LinkName name{destination.link.domain, found.spelling.key.code};
    const Result<Spending> spending =
        co_await links_.spend_click(std::move(name), receipt_for(form.nonce, request));
    if (!spending) {
      failed_.add();
      co_return outage_response(head);
    }
    is_repeat = spending->is_repeat;
    if (!spending->is_granted)
      refusal = refusal_response(spending->link.status_at(clock_.now()), destination, detour);
  }
  if (refusal) {
    refused_.add();
    co_return std::move(*refusal);
  }
  http::Response response;
  redirect(destination, {head, request.client(), clock_.now(), form.referrer, found.spelling.rest, is_repeat},
           response);
  co_return response;
}

/// Nothing if the form has the link's password, and otherwise the page that asks for it.
Future<std::optional<http::Response>> VisitorRoutes::check_password(const DestinationView& destination,
                                                                    const http::Request& request,
                                                                    const Form& form) {
  Guess guess{fmt::format("link {}", static_cast<std::uint64_t>(destination.link.id)), request.client(),
              std::string(OptionsView(destination.options).password_hash), form.password};
  std::optional<Error> failure;
  if (request.head().method == "POST") {
    guess.has_solved_challenge = co_await guard_.challenges().redeem(form.proof, clock_.now());
    const Result<bool> is_right = co_await passwords_.check(guess);
    if (is_right.value_or(false)) co_return std::nullopt;
    failure = is_right ? forbidden("That is not the password. Try again.") : is_right.error();
  }
  const bool needs_challenge = passwords_.needs_challenge(guess);
  if (needs_challenge && failure && failure->code == ErrorCode::rate_limited && form.proof.empty())
    failure->message = "There were too many wrong passwords, so yours was not checked. Type it once more.";
  co_return password_response(failure, form.referrer,
                              needs_challenge ? guard_.challenges().make(clock_.now()) : "", request.head());
}

/// Whether a request may have been sent with nobody there to see the target.
Future<bool> VisitorRoutes::may_be_unattended(const http::Request& request) {
  if (!is_a_visit(request.head()) || is_mail_network(request.client().address)) co_return true;
  const AgentKind kind = co_await pipeline_.kind_of(std::string(request.head().field("User-Agent")));
  co_return kind != AgentKind::person;
}

void VisitorRoutes::redirect(const DestinationView& destination, const Passage& passage,
                             http::Response& response) {
  count_redirect(destination, passage, write_redirect(destination, passage, response));
}

std::string_view VisitorRoutes::write_redirect(const DestinationView& destination, const Passage& passage,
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
    if (options.varies() || options.is_guarded()) cache_control = "";
    const std::string_view query = options.forward_query ? head.query : "";
    if (query.empty() && passage.rest.empty()) {
      response.add_field("Location", choice.target);
    } else {
      response.add_field("Location", forward(choice.target, passage.rest, query));
    }
  }
  response.add_field("X-Shortener-Code", destination.code);
  response.add_field("Cache-Control", cache_control.empty() ? http::never_cached : cache_control);
  if (!policy_.tag_field.empty() && !cache_control.empty()) {
    const auto tag = cache_tag(destination.link.domain, destination.code);
    response.add_field(policy_.tag_field, {tag.data(), tag.size()});
  }
  return choice.is_variant ? choice.target : "";
}

void VisitorRoutes::count_redirect(const DestinationView& destination, const Passage& passage,
                                   std::string_view variant) {
  const http::RequestHead& head = passage.head;
  redirected_.add();
  if (is_a_visit(head) && !passage.is_repeat) {
    clicks_.record({destination.link, passage.now, passage.client.address, head.field("User-Agent"),
                    passage.referrer, source_in(head.query), "", variant});
  }
}

}  // namespace linnet::api
