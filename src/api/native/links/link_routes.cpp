#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

Answer list_links(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(LinkSearch search, read_search(call));
  CO_TRY_ASSIGN(PageWanted wanted, read_page_wanted(call));
  CO_TRY_ASSIGN(const LinkPage page,
                co_await use.list_links.list(call, std::move(search), std::move(wanted)));
  const LinkJson json = co_await LinkJson::with_totals_of(addresses_of(page.items), use, call);
  JsonWriter out;
  begin_page(out);
  for (const Link& link : page.items) json.write(out, link);
  out.end_array().name("next_cursor").string_or_null(page.next_cursor);
  if (const std::optional<std::size_t> total = page.total) out.name("total").count(*total);
  co_return object_response(200, out);
}

Answer list_tags(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const auto tags, co_await use.list_links.tags(call));
  JsonWriter out;
  begin_page(out);
  for (const auto& [tag, count, totals] : tags)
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
  CO_TRY_ASSIGN(const BulkBody body, co_await read_bulk_body(use, call));
  CO_TRY_ASSIGN(const Json::Array* const codes, bulk_items(body.json, "codes"));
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

Answer get_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await show_link(use.find_links.get(call, name), use, call);
}

Answer edit_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CO_TRY_ASSIGN(LinkEdit edit, read_edit(body));
  co_return co_await show_link(use.edit_links.edit(call, name, std::move(edit), read_seen_versions(call)),
                               use, call);
}

Answer remove_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await when_done(use.edit_links.remove(call, name, read_seen_versions(call)));
}

Answer restore_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await show_link(use.edit_links.restore(call, name), use, call);
}

Answer move_link(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const std::string workspace, co_await call.read_text_field("workspace"));
  if (workspace.empty())
    co_return invalid("\"workspace\" is missing. Name the one that the link is to move to.");
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CO_TRY_ASSIGN(const Authenticated there,
                co_await use.admit_caller.identify(call.credentials, workspace, Right::manage, call.client));
  call.workspace_name = there.workspace_name;
  co_return co_await show_link(use.move_link.move(call, there.caller, name, read_seen_versions(call)), use,
                               call);
}

}  // namespace

void add_link_routes(Routes& routes) {
  routes.add("GET", "/api/v1/tags", {Right::read, {}, list_tags});
  routes.add("GET", "/api/v1/aliases/{alias}", {Right::create, {"domain"}, try_alias});
  routes.add("GET", "/api/v1/urls",
             {Right::read, filter_names_and({"sort", "count", "limit", "cursor"}), list_links});
  routes.add("POST", "/api/v1/lookup", {Right::read, {"domain"}, look_up});
  routes.add("GET", "/api/v1/urls/{code}", {Right::read, {"domain"}, get_link});
  routes.add("PATCH", "/api/v1/urls/{code}", {Right::edit, {"domain"}, edit_link});
  routes.add("DELETE", "/api/v1/urls/{code}", {Right::edit, {"domain"}, remove_link});
  routes.add("POST", "/api/v1/urls/{code}/restore", {Right::edit, {"domain"}, restore_link});
  routes.add("POST", "/api/v1/urls/{code}/move", {Right::manage, {"domain"}, move_link});
}

}  // namespace linnet::api
