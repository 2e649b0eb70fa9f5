#include "api/native/links/link_routes.hpp"

#include "accounts/domains.hpp"
#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/responses.hpp"
#include "base/text/unicode.hpp"
#include "safety/checks/safety_checker.hpp"

namespace linnet::api {
namespace {

class LinkRoutes {
 public:
  LinkRoutes(LinkService& links, StatsService& stats, ClickStore& clicks)
      : links_(&links), stats_(&stats), clicks_(&clicks) {}

  Answer list(ApiCall& call) const {
    auto query = read_link_query(call);
    if (!query) co_return query.error();
    const std::string_view sort = call.parameter("sort");
    if (sort == "oldest") {
      query->order = LinkOrder::oldest;
    } else if (sort == "code") {
      query->order = LinkOrder::code;
    } else if (!sort.empty() && sort != "newest" && sort != "clicks") {
      co_return invalid("The order {} is none of newest, oldest, code and clicks.", quote(sort));
    }
    const auto listing = sort == "clicks" ? stats_->most_clicked(*query) : links_->list(call.caller, *query);
    const auto page = co_await listing;
    if (!page) co_return page.error();

    const LinkJson json = co_await json_for(addresses_of(page->items), call);
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const Link& link : page->items) json.write(out, link);
    co_return end_page(out, page->next_cursor);
  }

  Answer list_tags(ApiCall& call) const {
    const auto tags = co_await links_->tags(call.caller);
    if (!tags) co_return tags.error();
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const auto& [tag, count] : *tags)
      out.begin_object().name("tag").string(tag).name("links").count(count).end_object();
    co_return end_page(out, "");
  }

  /// Not for anonymous callers, to whom it would be a scan that nothing slows.
  Answer try_alias(ApiCall& call) const {
    if (!call.caller.may(Right::known))
      co_return make_error(ErrorCode::unauthorized, "Checking an alias needs a key.");
    const auto name = named_link(call);
    if (!name) co_return name.error();
    Result<> tried = forbidden("This domain's alias policy does not let you choose an alias.");
    if (may_choose_alias(call.caller, *call.directory->find<Domain>(name->domain)))
      tried = co_await links_->try_alias(call.caller, *name);
    if (!tried && tried.error().code == ErrorCode::unavailable) co_return tried.error();
    JsonWriter out;
    out.begin_object()
        .name("alias")
        .string(printable(name->code))
        .name("available")
        .boolean(tried.has_value());
    tried ? out.name("error").null().name("message").null() : write_error_members(out, tried.error());
    co_return json_response(200, out.end_object().take());
  }

  Answer look_up(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_bulk_body_bytes);
    if (!body) co_return body.error();
    const auto codes = bulk_items(*body, "codes");
    if (!codes) co_return codes.error();
    const auto domain = call.chosen_domain();
    if (!domain) co_return domain.error();
    std::vector<LinkName> names;
    for (const Json& code : **codes) {
      if (code.string() == nullptr) co_return invalid("\"codes\" must be an array of strings.");
      names.push_back({*domain, *code.string()});
    }
    const auto found = co_await links_->look_up(call.caller, std::move(names));
    if (!found) co_return found.error();

    std::vector<const Link*> shown;
    for (const Result<Link>& link : *found) {
      if (link) shown.push_back(&*link);
    }
    const LinkJson json = co_await json_for(std::move(shown), call);
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const Result<Link>& link : *found) link ? json.write(out, *link) : write_error(out, link.error());
    co_return json_response(200, out.end_array().end_object().take());
  }

  Answer get(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    co_return co_await show(links_->get(call.caller, *name), call);
  }

  Answer edit(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    const auto name = named_link(call);
    if (!name) co_return name.error();
    auto edit = read_edit(*body, call);
    if (!edit) co_return edit.error();
    co_return co_await show(links_->edit(*name, std::move(*edit)), call);
  }

  Answer remove(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    const Result<Link> removed = co_await links_->remove(call.caller, *name);
    if (!removed) co_return removed.error();
    co_return no_content();
  }

  Answer restore(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    co_return co_await show(links_->restore(call.caller, *name), call);
  }

 private:
  [[nodiscard]] Future<LinkJson> json_for(std::vector<const Link*> shown, const ApiCall& call) const {
    return LinkJson::with_totals_of(std::move(shown), *clicks_, call);
  }

  [[nodiscard]] Answer show(Future<Result<Link>> coming, const ApiCall& call) const {
    const Result<Link> link = co_await coming;
    if (!link) co_return link.error();
    std::vector<const Link*> shown{&*link};
    const LinkJson json = co_await json_for(std::move(shown), call);
    JsonWriter out;
    json.write(out, *link);
    co_return json_response(200, out.take());
  }

  LinkService* links_;
  StatsService* stats_;
  ClickStore* clicks_;
};

}  // namespace

Result<LinkQuery> read_link_query(const ApiCall& call) {
  const auto limit = page_size(call);
  if (!limit) return limit.error();
  LinkQuery query{.workspace = call.caller.workspace,
                  .text = std::string(trim(call.parameter("q"))),
                  .tag = normalise_tag(call.parameter("tag")),
                  .status = parse_status(call.parameter("status")),
                  .now = call.now,
                  .cursor = std::string(call.parameter("cursor")),
                  .limit = *limit,
                  .is_blocked = call.safety->block_test()};
  if (!query.status && !call.parameter("status").empty()) {
    return invalid(
        "The status {} is none of active, scheduled, disabled, expired, exhausted, quarantined, banned and "
        "deleted.",
        quote(call.parameter("status")));
  }
  const auto domain = call.domain_filter();
  if (!domain) return domain.error();
  query.domain = *domain;
  return query;
}

Result<LinkName> named_link(const ApiCall& call) {
  // A link may be named by the short URL that its visitors used, with "www." in front.
  const Domain* const served =
      call.directory->domain_serving(call.parameter("domain"), call.bases.front().host.text());
  if (served != nullptr && served->host != call.parameter("domain") && may_use(call.caller, *served))
    return LinkName{served->domain_id(), call.arguments.front()};
  const auto domain = call.chosen_domain();
  if (!domain) return domain.error();
  return LinkName{*domain, call.arguments.front()};
}

http::Response end_page(JsonWriter& out, std::string_view next_cursor) {
  out.end_array().name("next_cursor").string_or_null(next_cursor);
  return json_response(200, out.end_object().take());
}

Result<std::size_t> page_size(const ApiCall& call, std::size_t usual) {
  if (call.parameter("limit").empty()) return usual;
  const auto limit = parse_integer<std::size_t>(call.parameter("limit"));
  if (!limit || *limit < 1 || *limit > max_items)
    return invalid("\"limit\" must be a number from 1 to {}.", max_items);
  return *limit;
}

void add_link_routes(Routes& routes, LinkService& links, StatsService& stats, ClickStore& clicks) {
  const LinkRoutes self(links, stats, clicks);
  routes.add("GET", "/api/v1/tags", {Right::read, {}, std::bind_front(&LinkRoutes::list_tags, self)});
  routes.add("GET", "/api/v1/aliases/{alias}",
             {Right::create, {"domain"}, std::bind_front(&LinkRoutes::try_alias, self)});
  routes.add("GET", "/api/v1/urls",
             {Right::read,
              {"q", "tag", "status", "domain", "sort", "limit", "cursor"},
              std::bind_front(&LinkRoutes::list, self)});
  routes.add("POST", "/api/v1/lookup",
             {Right::read, {"domain"}, std::bind_front(&LinkRoutes::look_up, self)});
  routes.add("GET", "/api/v1/urls/{code}",
             {Right::read, {"domain"}, std::bind_front(&LinkRoutes::get, self)});
  routes.add("PATCH", "/api/v1/urls/{code}",
             {Right::edit, {"domain"}, std::bind_front(&LinkRoutes::edit, self)});
  routes.add("DELETE", "/api/v1/urls/{code}",
             {Right::edit, {"domain"}, std::bind_front(&LinkRoutes::remove, self)});
  routes.add("POST", "/api/v1/urls/{code}/restore",
             {Right::edit, {"domain"}, std::bind_front(&LinkRoutes::restore, self)});
}

}  // namespace linnet::api
