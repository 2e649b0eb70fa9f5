#include "api/native/streams.hpp"
#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::api::shlink {
namespace {

void write_link(JsonWriter& out, const Tallied& tallied, const Names& names) {
  const Link& link = tallied.link;
  out.begin_object()
      .name("shortUrl")
      .string(names.short_url(link))
      .name("shortCode")
      .string(link.code.text());
  out.name("longUrl")
      .string(link.target.text())
      .name("dateCreated")
      .string(format_date(link.created_at))
      .name("tags")
      .strings(link.tags);
  out.name("meta").begin_object().name("validSince").string_or_null(format_date(link.options.starts_at));
  out.name("validUntil").string_or_null(format_date(link.lifecycle.expires_at)).name("maxVisits");
  link.options.max_clicks == 0 ? out.null() : out.count(link.options.max_clicks);
  out.end_object().name("domain").string_or_null(link.domain == default_domain ? ""
                                                                               : names.host(link.domain));
  out.name("title")
      .string_or_null(link.title)
      .name("crawlable")
      .boolean(false)
      .name("forwardQuery")
      .boolean(link.options.forward_query);
  write_summary(out.name("visitsSummary"), tallied.totals);
  out.name("hasRedirectRules").boolean(!link.options.rules.empty()).end_object();
}

http::Response link_response(const Tallied& tallied, const Exchange& exchange) {
  JsonWriter out;
  write_link(out, tallied, exchange.names());
  return json_response(200, out.take());
}

Answer show(Exchange& exchange, Result<Link> link) {
  if (!link) co_return exchange.link_refusal(link.error());
  CO_TRY_ASSIGN(const Tallied tallied, co_await exchange.use.describe_links.tally(std::move(*link)));
  co_return link_response(tallied, exchange);
}

LinkDetails read_details(Input& body) {
  LinkDetails details;
  const std::optional<std::string> target = body.text("longUrl");
  details.set_target(target);
  details.set(&Link::title, body.text("title"));
  details.set(&Link::tags, body.texts("tags"));
  details.set(&Lifecycle::expires_at, body.time("validUntil"));
  details.set(&LinkOptions::starts_at, body.time("validSince"));
  details.set(&LinkOptions::max_clicks, body.number("maxVisits", 1));
  details.set(&LinkOptions::forward_query, body.boolean("forwardQuery"));
  if (target && trim(*target).empty()) body.refuse("longUrl", "a URL");
  return details;
}

TagChoice read_tag_choice(Input& query, std::string_view name, std::string_view mode) {
  return {query.texts(name).value_or(std::vector<std::string>()), query.choice(mode, "any all") == "all"};
}

LinkOrder order_by(std::string_view field) {
  if (field == "longUrl") return LinkOrder::target;
  if (field == "shortCode") return LinkOrder::code;
  if (field == "title") return LinkOrder::title;
  if (field == "visits") return LinkOrder::visits;
  return field == "nonBotVisits" ? LinkOrder::clicks : LinkOrder::age;
}

/// Writes a page of short URLs some at a time, since it may have very many.
class ShortUrlStream {
 public:
  ShortUrlStream(const Exchange& exchange, const Paging& paging, LinkIds page)
      : use_(exchange.use), call_(exchange.call), paging_(paging), page_(std::move(page)), rest_(page_.ids) {}

  Future<Result<http::BodyPiece>> next() {
    http::BodyPiece piece{rest_.size() == page_.ids.size() ? R"({"shortUrls":{"data":[)" : ""};
    CO_TRY_ASSIGN(const TalliedPage page, co_await take_links(use_, call_, rest_));
    for (const Tallied& one : page.items) {
      JsonWriter out;
      write_link(out, one, Names::of(call_));
      piece.bytes.append(count_++ > 0 ? "," : "").append(out.take());
    }
    piece.is_last = rest_.empty();
    if (piece.is_last)
      piece.bytes +=
          fmt::format("],\"pagination\":{}}}}}\n", paging_.pagination(count_, page_.total.value_or(0)));
    co_return piece;
  }

 private:
  const UseCases& use_;
  CallContext call_;
  Paging paging_;
  LinkIds page_;
  std::span<const LinkId> rest_;
  std::size_t count_ = 0;
};

Answer create(Exchange& exchange, LinkRequest request, std::string host, bool as_text) {
  const Domain* const domain = exchange.domain_named(host);
  if (request.details.get(&Link::target) == nullptr)
    co_return Problem::invalid_data({"longUrl"}, "\"longUrl\" is missing.").response();
  if (domain == nullptr) co_return Problem::invalid_data({"domain"}, no_such_domain(host).detail).response();
  if (request.details.get(&LinkOptions::forward_query) == nullptr)
    request.details.set(&LinkOptions::forward_query, true);
  const std::string slug = request.alias.value_or("");
  request.domain = domain->domain_id();
  Result<Created> created = co_await exchange.use.create_links.create_one(exchange.call, std::move(request));
  if (!created && created.error().code == ErrorCode::alias_taken) {
    const Problem problem =
        Problem{400, "non-unique-slug", "Invalid custom slug", created.error().message}.with("customSlug",
                                                                                             slug);
    co_return (domain->host.empty() ? problem : problem.with("domain", domain->host)).response();
  }
  CO_TRY(created);
  if (as_text)
    co_return http::Response(200, "text/plain; charset=utf-8", exchange.names().short_url(created->link));
  if (created->was_reused) co_return co_await show(exchange, std::move(created->link));
  co_return link_response({std::move(created->link)}, exchange);
}

}  // namespace

Answer list_links(Exchange& exchange) {
  Input& query = exchange.query;
  const Paging paging(query, 10);
  LinkSearch search{.text = query.text("searchTerm").value_or("")};
  LinkFilter& filter = search.filter;
  filter.with_tags = read_tag_choice(query, "tags", "tagsMode");
  filter.without_tags = read_tag_choice(query, "excludeTags", "excludeTagsMode");
  filter.created_from = query.time("startDate").value_or(Instant::min());
  // Its dates are in whole seconds.
  if (const std::optional<Instant> until = query.time("endDate"))
    filter.created_until = std::chrono::floor<Seconds>(*until) + Milliseconds(999);
  filter.drops_exhausted = query.boolean("excludeMaxVisitsReached").value_or(false);
  filter.drops_expired = query.boolean("excludePastValidUntil").value_or(false);
  const Ordering ordering =
      Ordering::read(query, "longUrl shortCode dateCreated title visits nonBotVisits", {"dateCreated", true});
  const std::optional<std::string> host = query.text("domain");
  const Domain* const domain = exchange.domain_named(host.value_or(""));
  if (const auto& problem = query.problem()) co_return problem->response();
  if (host && domain != nullptr) filter.domain = domain->domain_id();

  PageWanted wanted{.order = order_by(ordering.field),
                    .is_descending = ordering.is_descending,
                    .skip = paging.first(),
                    .limit = paging.size(),
                    .has_total = true};
  Result<LinkIds> page;
  if (domain != nullptr)
    page = co_await exchange.use.list_links.ids(exchange.call, std::move(search), std::move(wanted));
  CO_TRY(page);

  const auto stream = std::make_shared<ShortUrlStream>(exchange, paging, std::move(*page));
  CO_TRY_ASSIGN(auto first, co_await stream->next());
  if (first.is_last) co_return http::Response(200, "application/json", std::move(first.bytes));
  co_return streamed_response("application/json", std::move(first), stream);
}

Answer create_link(Exchange& exchange) {
  Input& body = exchange.body;
  std::string slug(trim(body.text("customSlug").value_or("")));
  const std::string prefix = body.text("pathPrefix").value_or("");
  if (slug.empty() && !prefix.empty()) slug = to_hex(random_bytes(5));
  slug.insert(0, prefix);
  std::ranges::replace(slug, ' ', '-');
  LinkRequest request{.alias = slug.empty() ? std::nullopt : std::optional(slug),
                      .details = read_details(body),
                      .reuse_existing = body.boolean("findIfExists").value_or(false)};
  std::string host = body.text("domain").value_or("");
  if (const auto& problem = body.problem()) co_return problem->response();
  co_return co_await create(exchange, std::move(request), std::move(host), false);
}

Answer shorten(Exchange& exchange) {
  const std::optional<std::string> format = exchange.query.text("format");
  const bool as_text =
      format ? format == "txt"
             : contains(cut(exchange.call.request.head().field("Accept"), ',').before, "text/plain");
  LinkRequest request;
  if (const std::string_view url = exchange.call.parameter("longUrl"); !url.empty())
    request.details.set_target(std::string(url));
  return create(exchange, std::move(request), "", as_text);
}

Answer get_link(Exchange& exchange) {
  Result<Link> link = co_await exchange.link();
  co_return co_await show(exchange, std::move(link));
}

Answer edit_link(Exchange& exchange) {
  Input& body = exchange.body;
  LinkEdit edit{read_details(body)};
  if (const auto& problem = body.problem()) co_return problem->response();
  LinkDetails& details = edit.details;
  const auto is_null = [&](std::string_view name) { return body.has(name) && body.json()[name].is_null(); };
  if (is_null("title")) details.set(&Link::title, "");
  if (is_null("validSince")) details.set(&LinkOptions::starts_at, LinkOptions::always);
  if (is_null("validUntil")) details.set(&Lifecycle::expires_at, Lifecycle::never);
  if (is_null("maxVisits")) details.set(&LinkOptions::max_clicks, 0);
  Result<Link> edited =
      co_await exchange.use.edit_links.edit(exchange.call, exchange.link_name(), std::move(edit));
  co_return co_await show(exchange, std::move(edited));
}

Answer delete_link(Exchange& exchange) {
  const Result<Link> removed = co_await exchange.use.edit_links.remove(exchange.call, exchange.link_name());
  co_return removed ? no_content() : exchange.link_refusal(removed.error());
}

}  // namespace linnet::api::shlink
