#include <random>
#include "api/foreign/long_lists.hpp"
#include "api/native/links/link_json.hpp"
#include "api/responses.hpp"
#include "api/routes.hpp"
#include "api/yourls/wire.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::yourls {
namespace {

// Scripts compare these texts, so they are YOURLS' to the letter.
constexpr std::string_view spoken_version = "1.10.4";
constexpr std::string_view not_found = "Error: short URL not found";
constexpr std::string_view not_simple = "Need either XML or JSON format for stats";

using Action = Future<Result<Reply>>;

/// Adds members whose values are texts, to an object that is open.
JsonWriter& add(JsonWriter& out,
                std::initializer_list<std::pair<std::string_view, std::string_view>> members) {
  for (const auto& [name, text] : members) out.name(name).string(printable(text));
  return out;
}

Reply plain_reply(int status, std::initializer_list<std::pair<std::string_view, std::string_view>> members,
                  std::string_view simple) {
  JsonWriter out;
  return {status, add(out.begin_object(), members).end_object().take(), printable(simple)};
}

std::string format_date(Instant time) {
  std::string text = format_rfc3339(std::chrono::floor<Seconds>(time));
  std::ranges::replace(text, 'T', ' ');
  text.pop_back();
  return text;
}

void write_row(JsonWriter& out, const Tallied& tallied, const Names& names) {
  const Link& link = tallied.link;
  add(out.begin_object(), {{"shorturl", names.short_url(link)},
                           {"url", link.target.text()},
                           {"title", link.title},
                           {"timestamp", format_date(link.created_at)},
                           {"ip", ""}});
  out.name("clicks").count(tallied.totals.clicks).end_object();
}

std::optional<std::string> given(const ApiCall& call, std::string_view name) {
  const std::string_view text = trim(call.parameter(name));
  return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

/// "shorturl" is a code, or all of a short URL.
LinkName link_in_shorturl(const ApiCall& call) {
  const std::string text = given(call, "shorturl").value_or("");
  const Result<WebUrl> url = WebUrl::parse(printable(text));
  const Domain* const domain = call.domain_named(url ? url->host.text() : "");
  if (domain == nullptr) return {DomainId{}, text};
  if (!url) return {domain->domain_id(), text};
  return {domain->domain_id(),
          url->path_below(domain->host.empty() ? call.bases.front() : url->root()).value_or(text)};
}

bool is_missing(const Result<Link>& link) {
  return !link && (link.error().code == ErrorCode::not_found || link.error().code == ErrorCode::gone);
}

Action shorten(const UseCases& use, const ApiCall& call) {
  LinkRequest request{.alias = given(call, "keyword")};
  request.details.set_target(given(call, "url").value_or("")).set(&Link::title, given(call, "title"));
  request.reuse_existing = !request.alias;
  const Domain* const domain = call.domain_named("");
  if (domain == nullptr) co_return forbidden("This key's domain was removed.");
  request.domain = domain->domain_id();
  Result<Created> created = co_await use.create_links.create_one(call, std::move(request));
  if (!created) {
    const ErrorCode code = created.error().code;
    const std::string& message = created.error().message;
    const bool is_of_code = code == ErrorCode::alias_taken || code == ErrorCode::invalid_alias ||
                            code == ErrorCode::reserved_alias;
    if (!is_of_code && code != ErrorCode::invalid_url && code != ErrorCode::url_blocked)
      co_return created.error();
    const std::string words =
        code == ErrorCode::alias_taken
            ? fmt::format("Short URL {} already exists in database or is reserved", call.parameter("keyword"))
            : message;
    co_return plain_reply(400,
                          {{"status", "fail"},
                           {"code", is_of_code ? "error:keyword" : "error:nourl"},
                           {"message", words},
                           {"errorCode", "400"},
                           {"statusCode", "400"}},
                          "");
  }

  const Link& link = created->link;
  const std::string& target = link.target.text();
  const std::string short_url = Names::of(call).short_url(link);
  const std::string shown = target.size() > 60 ? target.substr(0, 55) + "[...]" : target;
  JsonWriter out;
  if (created->was_reused) {
    add(out.begin_object(), {{"status", "fail"},
                             {"code", "error:url"},
                             {"message", fmt::format("{} already exists in database (short URL: {})", shown,
                                                     short_url.substr(short_url.find("//") + 2))},
                             {"errorCode", "400"},
                             {"statusCode", "400"}});
  } else {
    add(out.begin_object(), {{"status", "success"},
                             {"code", ""},
                             {"message", shown + " added to database"},
                             {"errorCode", ""},
                             {"statusCode", "200"}});
  }
  add(out.name("url").begin_object(), {{"keyword", link.code.text()},
                                       {"url", target},
                                       {"title", link.title},
                                       {"date", format_date(link.created_at)},
                                       {"ip", ""}});
  if (created->was_reused) {
    const Result<Tallied> tallied = co_await use.describe_links.tally(link);
    out.name("clicks").count(tallied ? tallied->totals.clicks : 0);
  }
  add(out.end_object(), {{"title", link.title}, {"shorturl", short_url}});
  co_return Reply{created->was_reused ? 400 : 200, out.end_object().take(), short_url};
}

Action expand(const UseCases& use, const ApiCall& call) {
  const LinkName name = link_in_shorturl(call);
  const Result<Link> link = co_await use.find_links.get(call, name);
  if (is_missing(link))
    co_return plain_reply(404, {{"keyword", name.code}, {"message", not_found}, {"errorCode", "404"}},
                          "not found");
  CO_TRY(link);
  co_return plain_reply(200,
                        {{"keyword", link->code.text()},
                         {"shorturl", Names::of(call).short_url(*link)},
                         {"longurl", link->target.text()},
                         {"title", link->title},
                         {"message", "success"},
                         {"statusCode", "200"}},
                        link->target.text());
}

Action link_stats(const UseCases& use, const ApiCall& call) {
  Result<Link> link = co_await use.find_links.get(call, link_in_shorturl(call));
  if (is_missing(link))
    co_return plain_reply(404, {{"statusCode", "404"}, {"message", not_found}}, not_simple);
  CO_TRY(link);
  CO_TRY_ASSIGN(const Tallied tallied, co_await use.describe_links.tally(std::move(*link)));
  JsonWriter out;
  write_row(add(out.begin_object(), {{"statusCode", "200"}, {"message", "success"}}).name("link"), tallied,
            Names::of(call));
  co_return Reply{200, out.end_object().take(), std::string(not_simple)};
}

Future<Result<LinkIds>> choose_links(const UseCases& use, const ApiCall& call, std::size_t start,
                                     std::size_t limit) {
  const std::string_view filter = call.parameter("filter");
  const bool is_random = filter.starts_with("rand") && limit > 0;
  PageWanted wanted{.order = filter == "last" || is_random || limit == 0 ? LinkOrder::age : LinkOrder::clicks,
                    .is_descending = filter != "bottom",
                    .skip = is_random ? 0 : start,
                    .limit = is_random ? PageWanted::no_limit : limit,
                    .has_total = true};
  CO_TRY_ASSIGN(LinkIds page, co_await use.list_links.ids(call, LinkSearch(), std::move(wanted)));
  if (!is_random) co_return page;
  std::ranges::shuffle(page.ids, std::mt19937_64(random_number()));
  page.ids.resize(std::min(limit, page.ids.size() - std::min(start, page.ids.size())));
  page.ids.shrink_to_fit();
  co_return page;
}

/// The rows of a page of stats, some at a time.
class StatsRows {
 public:
  StatsRows(const UseCases& use, CallContext call, std::vector<LinkId> ids)
      : use_(use), call_(std::move(call)), ids_(std::move(ids)), rest_(ids_) {}

  Future<Result<http::BodyPiece>> next() {
    CO_TRY_ASSIGN(const TalliedPage page, co_await take_links(use_, call_, rest_));
    http::BodyPiece piece{"", rest_.empty()};
    for (const Tallied& one : page.items) {
      JsonWriter row;
      write_row(row, one, Names::of(call_));
      piece.bytes += fmt::format(R"({}"link_{}":{})", piece.bytes.empty() ? "" : ",", ++count_, row.take());
    }
    co_return piece;
  }

 private:
  const UseCases& use_;
  CallContext call_;
  std::vector<LinkId> ids_;
  std::span<const LinkId> rest_;
  std::size_t count_ = 0;
};

/// Both "stats" and "db-stats", which has no links.
Action all_stats(const UseCases& use, const ApiCall& call) {
  constexpr std::uint32_t most = 100'000;
  const std::string_view action = call.parameter("action");
  const std::size_t limit =
      action == "stats" ? std::min(parse_integer<std::uint32_t>(call.parameter("limit")).value_or(0), most)
                        : 0;
  const std::size_t start =
      limit == 0 ? 0 : parse_integer<std::uint32_t>(call.parameter("start")).value_or(0);
  CO_TRY_ASSIGN(LinkIds page, co_await choose_links(use, call, start, limit));
  CO_TRY_ASSIGN(const ClickTotals sum, co_await use.list_links.sum_of_clicks(call));
  JsonWriter out;
  out.begin_object()
      .name(action)
      .begin_object()
      .name("total_links")
      .count(page.total.value_or(0))
      .name("total_clicks")
      .count(sum.clicks)
      .end_object();
  Reply reply{200, add(out, {{"statusCode", "200"}, {"message", "success"}}).end_object().take(),
              std::string(not_simple)};
  if (!page.ids.empty())
    reply.links =
        std::bind_front(&StatsRows::next, std::make_shared<StatsRows>(use, call, std::move(page.ids)));
  co_return reply;
}

Action act(const UseCases& use, ApiCall& call) {
  CO_TRY(co_await read_form(call));
  CO_TRY(co_await call.admit(call));
  const std::string_view action = call.parameter("action");
  Right right = action == "shorturl" ? Right::create : Right::known;
  if (action == "expand" || action.ends_with("stats")) right = Right::read;
  if (right == Right::create) Trace::describe(Service::create);
  if (action.ends_with("stats")) Trace::describe(Service::analytics);
  const SignedCall signing{call.parameter("signature"), call.parameter("timestamp"), call.parameter("hash")};
  CO_TRY_ASSIGN(Credentials credentials, co_await use.admit_caller.credentials_for(call, signing));
  const Result<> admitted = co_await call.admit_with(std::move(credentials), right);
  if (!admitted && admitted.error().code == ErrorCode::unauthorized)
    co_return forbidden("{}", given(call, "username") || given(call, "password")
                                  ? "Invalid username or password"
                                  : "Please log in");
  CO_TRY(admitted);

  if (action == "shorturl") co_return co_await shorten(use, call);
  if (action == "expand") co_return co_await expand(use, call);
  if (action == "url-stats") co_return co_await link_stats(use, call);
  if (action == "stats" || action == "db-stats") co_return co_await all_stats(use, call);
  if (action == "version" && call.parameter("db") == "1")
    co_return plain_reply(200, {{"version", spoken_version}, {"db_version", ""}}, spoken_version);
  if (action == "version") co_return plain_reply(200, {{"version", spoken_version}}, spoken_version);
  constexpr std::string_view unknown = R"(Unknown or missing "action" parameter)";
  co_return plain_reply(400, {{"errorCode", "400"}, {"message", unknown}}, unknown);
}

Answer serve(const UseCases& use, ApiCall& call) {
  Result<Reply> reply = co_await act(use, call);
  if (reply) {
    Result<http::Response> rendered = co_await render(std::move(*reply), call);
    if (rendered) co_return rendered;
    reply = rendered.error();
  }
  const Error& error = reply.error();
  const int status = status_of(error.code);
  Reply refusal =
      plain_reply(status, {{"message", error.message}, {"errorCode", std::to_string(status)}}, error.message);
  Result<http::Response> response = co_await render(std::move(refusal), call);
  if (response) add_error_fields(*response, error.code, error.retry_after);
  co_return response;
}

}  // namespace

}  // namespace linnet::api::yourls

void linnet::api::add_yourls_routes(Routes& routes) {
  for (const std::string_view method : {"GET", "POST"})
    routes.add(method, "/yourls-api.php",
               {.right = Right::none, .action = yourls::serve, .is_foreign = true});
}
