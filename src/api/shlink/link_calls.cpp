#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/crypto.hpp"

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
  const Result<Tallied> tallied = co_await tally(exchange.core, std::move(*link));
  if (!tallied) co_return tallied.error();
  co_return link_response(*tallied, exchange);
}

LinkDetails read_details(Input& body) {
  LinkDetails details{.target = body.text("longUrl"),
                      .title = body.text("title"),
                      .tags = body.texts("tags"),
                      .expires_at = body.time("validUntil"),
                      .starts_at = body.time("validSince"),
                      .max_clicks = body.number("maxVisits", 1),
                      .forward_query = body.boolean("forwardQuery")};
  if (details.target && trim(*details.target).empty()) body.refuse("longUrl", "a URL");
  return details;
}

/// Links that have all of some tags, or any of them.
struct TagFilter {
  TagFilter(Input& query, std::string_view name, std::string_view mode)
      : tags(query.texts(name).value_or(std::vector<std::string>())),
        wants_all(query.choice(mode, "any all") == "all") {}

  [[nodiscard]] bool covers(const Link& link) const {
    const auto has = [&](const std::string& tag) {
      return std::ranges::count(link.tags, normalise_tag(tag)) > 0;
    };
    return !tags.empty() && (wants_all ? std::ranges::all_of(tags, has) : std::ranges::any_of(tags, has));
  }

  std::vector<std::string> tags;
  bool wants_all;
};

Selection<Tallied>::Order order_of(const Ordering& ordering) {
  const auto by = [&](auto key) -> Selection<Tallied>::Order {
    return [key, is_descending = ordering.is_descending](const Tallied& a, const Tallied& b) {
      const auto outcome = std::pair(key(a), a.link.id) <=> std::pair(key(b), b.link.id);
      return is_descending ? std::is_gt(outcome) : std::is_lt(outcome);
    };
  };
  using Text = std::string_view;
  if (ordering.field == "longUrl") return by([](const Tallied& one) { return Text(one.link.target.text()); });
  if (ordering.field == "shortCode") return by([](const Tallied& one) { return Text(one.link.code.text()); });
  if (ordering.field == "title") return by([](const Tallied& one) { return Text(one.link.title); });
  if (ordering.field == "visits") return by([](const Tallied& one) { return one.visits(); });
  if (ordering.field == "nonBotVisits") return by([](const Tallied& one) { return one.totals.clicks; });
  return by([](const Tallied& one) { return one.link.created_at; });
}

Answer create(Exchange& exchange, LinkRequest request, std::string host, bool as_text) {
  const Domain* const domain = exchange.domain_named(host);
  if (!request.details.target)
    co_return Problem::invalid_data({"longUrl"}, "\"longUrl\" is missing.").response();
  if (domain == nullptr) co_return Problem::invalid_data({"domain"}, no_such_domain(host).detail).response();
  request.details.forward_query = request.details.forward_query.value_or(true);
  const std::string slug = request.alias.value_or("");
  Result<Created> created = co_await create_one(exchange.core, exchange.call, *domain, std::move(request));
  if (!created && created.error().code == ErrorCode::alias_taken) {
    const Problem problem =
        Problem{400, "non-unique-slug", "Invalid custom slug", created.error().message}.with("customSlug",
                                                                                             slug);
    co_return (domain->host.empty() ? problem : problem.with("domain", domain->host)).response();
  }
  if (!created) co_return created.error();
  if (as_text)
    co_return http::Response(200, "text/plain; charset=utf-8", exchange.names().short_url(created->link));
  if (created->was_reused) co_return co_await show(exchange, std::move(created->link));
  co_return link_response({std::move(created->link)}, exchange);
}

}  // namespace

Answer list_links(Exchange& exchange) {
  Input& query = exchange.query;
  const Paging paging(query, 10);
  const TagFilter wanted(query, "tags", "tagsMode");
  const TagFilter unwanted(query, "excludeTags", "excludeTagsMode");
  const Instant from = query.time("startDate").value_or(Instant::min());
  const Instant until = query.time("endDate").value_or(Instant::max());
  const bool drops_exhausted = query.boolean("excludeMaxVisitsReached").value_or(false);
  const bool drops_expired = query.boolean("excludePastValidUntil").value_or(false);
  Selection<Tallied> selection(
      paging.end(), order_of(Ordering::read(query, "longUrl shortCode dateCreated title visits nonBotVisits",
                                            {"dateCreated", true})));
  LinkQuery search{.text = std::string(trim(query.text("searchTerm").value_or(""))),
                   .tag = wanted.tags.size() == 1 ? wanted.tags.front() : ""};
  const std::optional<std::string> host = query.text("domain");
  const Domain* const domain = exchange.domain_named(host.value_or(""));
  if (const auto& problem = query.problem()) co_return problem->response();
  if (host && domain != nullptr) search.domain = domain->domain_id();

  const std::function<void(Tallied)> see = [&](Tallied one) {
    const Link& link = one.link;
    if ((wanted.tags.empty() || wanted.covers(link)) && !unwanted.covers(link) && from <= link.created_at &&
        std::chrono::floor<Seconds>(link.created_at) <= std::chrono::floor<Seconds>(until) &&
        !(drops_exhausted && link.lifecycle.is_exhausted) &&
        !(drops_expired && link.lifecycle.expires_at <= exchange.call.now))
      selection.add(std::move(one));
  };
  if (domain != nullptr) {
    const Result<> surveyed = co_await survey(exchange.core, exchange.call.caller, std::move(search), see);
    if (!surveyed) co_return surveyed.error();
  }
  const std::vector<Tallied>& links = selection.items();
  co_return paging.response("shortUrls", selection.seen(), [&](JsonWriter& out, std::size_t i) {
    write_link(out, links[i], exchange.names());
  });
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
    request.details.target = url;
  return create(exchange, std::move(request), "", as_text);
}

Answer get_link(Exchange& exchange) {
  Result<Link> link = co_await exchange.link();
  co_return co_await show(exchange, std::move(link));
}

Answer edit_link(Exchange& exchange) {
  Input& body = exchange.body;
  EditCall edit{exchange.call.caller, exchange.call.bases, read_details(body)};
  if (const auto& problem = body.problem()) co_return problem->response();
  LinkDetails& details = edit.details;
  if (body.has("title")) details.title = details.title.value_or("");
  if (body.has("validSince")) details.starts_at = details.starts_at.value_or(LinkOptions::always);
  if (body.has("validUntil")) details.expires_at = details.expires_at.value_or(Lifecycle::never);
  if (body.has("maxVisits")) details.max_clicks = details.max_clicks.value_or(0);
  Result<Link> edited = co_await exchange.core.links.edit(exchange.link_name(), std::move(edit));
  co_return co_await show(exchange, std::move(edited));
}

Answer delete_link(Exchange& exchange) {
  const Result<Link> removed =
      co_await exchange.core.links.remove(exchange.call.caller, exchange.link_name());
  co_return removed ? no_content() : exchange.link_refusal(removed.error());
}

}  // namespace linnet::api::shlink
