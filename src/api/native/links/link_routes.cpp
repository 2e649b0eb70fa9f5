#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

Answer list_links(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(LinkQuery query, read_link_query(call));
  const std::string_view sort = call.parameter("sort");
  if (sort == "oldest") {
    query.order = LinkOrder::oldest;
  } else if (sort == "code") {
    query.order = LinkOrder::code;
  } else if (!sort.empty() && sort != "newest" && sort != "clicks") {
    co_return invalid("The order {} is none of newest, oldest, code and clicks.", quote(sort));
  }
  const auto listing =
      sort == "clicks" ? use.list_links.most_clicked(call, query) : use.list_links.list(call, query);
  CO_TRY_ASSIGN(const Page<Link> page, co_await listing);
  const LinkJson json = co_await LinkJson::with_totals_of(addresses_of(page.items), use, call);
  JsonWriter out;
  begin_page(out);
  for (const Link& link : page.items) json.write(out, link);
  co_return end_page(out, page.next_cursor);
}

Answer list_tags(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const auto tags, co_await use.list_links.tags(call));
  JsonWriter out;
  begin_page(out);
  for (const auto& [tag, count] : tags)
    out.begin_object().name("tag").string(tag).name("links").count(count).end_object();
  co_return end_page(out, "");
}

Answer try_alias(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CO_TRY_ASSIGN(const AliasAnswer answer, co_await use.try_alias.ask(call, name));
  JsonWriter out;
  out.begin_object().name("alias").string(printable(name.code)).name("available").boolean(!answer.refusal);
  if (answer.refusal) {
    write_error_members(out, *answer.refusal);
  } else {
    out.name("error").null().name("message").null();
  }
  co_return object_response(200, out);
}

Answer look_up(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object(max_bulk_body_bytes));
  CO_TRY_ASSIGN(const Json::Array* const codes, bulk_items(body, "codes"));
  CO_TRY_ASSIGN(const DomainId domain, call.chosen_domain());
  std::vector<LinkName> names;
  for (const Json& code : *codes) {
    if (code.string() == nullptr) co_return invalid("\"codes\" must be an array of strings.");
    names.push_back({domain, *code.string()});
  }
  CO_TRY_ASSIGN(const auto found, co_await use.find_links.look_up(call, std::move(names)));

  std::vector<const Link*> shown;
  for (const Result<Link>& link : found) {
    if (link) shown.push_back(&*link);
  }
  const LinkJson json = co_await LinkJson::with_totals_of(std::move(shown), use, call);
  JsonWriter out;
  begin_page(out);
  for (const Result<Link>& link : found) {
    if (link) {
      json.write(out, *link);
    } else {
      write_error(out, link.error());
    }
  }
  co_return object_response(200, out.end_array());
}

Answer show_link(Future<Result<Link>> coming, const UseCases& use, const ApiCall& call) {
  CO_TRY_ASSIGN(const Link link, co_await coming);
  std::vector<const Link*> shown{&link};
  const LinkJson json = co_await LinkJson::with_totals_of(std::move(shown), use, call);
  JsonWriter out;
  json.write(out, link);
  co_return json_response(200, out.take());
}

Answer get_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await show_link(use.find_links.get(call, name), use, call);
}

Answer edit_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CO_TRY_ASSIGN(LinkEdit edit, read_edit(body));
  co_return co_await show_link(use.edit_links.edit(call, name, std::move(edit)), use, call);
}

Answer remove_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await when_done(use.edit_links.remove(call, name));
}

Answer restore_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await show_link(use.edit_links.restore(call, name), use, call);
}

}  // namespace

void add_link_routes(Routes& routes) {
  routes.add("GET", "/api/v1/tags", {Right::read, {}, list_tags});
  routes.add("GET", "/api/v1/aliases/{alias}", {Right::create, {"domain"}, try_alias});
  routes.add("GET", "/api/v1/urls",
             {Right::read, {"q", "tag", "status", "domain", "sort", "limit", "cursor"}, list_links});
  routes.add("POST", "/api/v1/lookup", {Right::read, {"domain"}, look_up});
  routes.add("GET", "/api/v1/urls/{code}", {Right::read, {"domain"}, get_link});
  routes.add("PATCH", "/api/v1/urls/{code}", {Right::edit, {"domain"}, edit_link});
  routes.add("DELETE", "/api/v1/urls/{code}", {Right::edit, {"domain"}, remove_link});
  routes.add("POST", "/api/v1/urls/{code}/restore", {Right::edit, {"domain"}, restore_link});
}

}  // namespace linnet::api
