#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "api/native/audit_json.hpp"

namespace linnet::api {
namespace {

Answer list_entries(LinkStore* store, StatsService* stats, LinkId link, const ApiCall& call) {
  const auto limit = page_size(call);
  if (!limit) co_return limit.error();
  const auto cursor = id_cursor(call);
  if (!cursor) co_return cursor.error();
  const AuditQuery query{call.caller.workspace, link, *cursor, *limit + 1};
  auto entries = co_await store->audit(query);
  if (!entries) co_return entries.error();
  const std::string next = entries->size() > *limit ? std::to_string((*entries)[*limit - 1].id) : "";
  entries->resize(std::min(entries->size(), *limit));
  const auto links = co_await links_in(*entries, *stats);
  if (!links) co_return links.error();

  JsonWriter out;
  out.begin_object().name("items").begin_array();
  for (const AuditEntry& entry : *entries) write_audit_entry(out, entry, *links, Names::of(call));
  co_return end_page(out, next);
}

Answer history(LinkService* links, LinkStore* store, StatsService* stats, const ApiCall& call) {
  const auto name = named_link(call);
  if (!name) co_return name.error();
  const Result<Link> link = co_await links->get_even_deleted(call.caller, *name);
  if (!link) co_return link.error();
  co_return co_await list_entries(store, stats, link->id, call);
}

}  // namespace

void add_audit_routes(Routes& routes, LinkService& links, LinkStore& store, StatsService& stats) {
  routes.add("GET", "/api/v1/audit",
             {Right::manage, {"limit", "cursor"}, std::bind_front(list_entries, &store, &stats, LinkId{})});
  routes.add("GET", "/api/v1/urls/{code}/history",
             {Right::read, {"limit", "cursor", "domain"}, std::bind_front(history, &links, &store, &stats)});
}

}  // namespace linnet::api
