#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_domain(JsonWriter& out, const DomainEntry& entry, const ApiCall& call) {
  const Domain& domain = entry.domain;
  out.begin_object().name("host").string(call.host_of(domain));
  out.name("is_default").boolean(domain.host.empty()).name("verified").boolean(!entry.claim);
  out.name("root_url")
      .string_or_null(domain.root_url)
      .name("not_found_url")
      .string_or_null(domain.not_found_url);
  out.name("expired_url").string_or_null(domain.expired_url);
  out.name("alias_policy").string(domain.alias_policy.empty() ? "open" : domain.alias_policy);
  out.name("created_at").time(domain.created_at).name("verification");
  if (!entry.claim) return out.null();
  out.begin_object().name("type").string("TXT").name("name").string(entry.claim->record_name());
  return out.name("value").string(entry.claim->proof).end_object();
}

Result<http::Response> domain_response(int status, const Result<DomainEntry>& entry, const ApiCall& call) {
  TRY(entry);
  JsonWriter out;
  return object_response(status, write_domain(out, *entry, call));
}

Answer list_domains(const UseCases& /*use*/, ApiCall& call) {
  return list_records(call, ManageDomains::list(call), &DomainEntry::id, write_domain);
}

Answer show_domain(const UseCases& /*use*/, ApiCall& call) {
  co_return domain_response(200, ManageDomains::find(call, call.arguments.front()), call);
}

Answer add_domain(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"host"});
  std::string host = fields.text("host").value_or("");
  CO_TRY(fields.outcome());
  const Result<DomainEntry> added = co_await use.manage_domains.add(call, std::move(host));
  co_return domain_response(201, added, call);
}

Answer edit_domain(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  std::function<Result<>(Domain&)> edit = [&](Domain& domain) {
    Fields fields(body, {"root_url", "not_found_url", "expired_url", "alias_policy"});
    fields.update("root_url", domain.root_url);
    fields.update("not_found_url", domain.not_found_url);
    fields.update("expired_url", domain.expired_url);
    fields.update("alias_policy", domain.alias_policy);
    return fields.outcome();
  };
  CO_TRY_ASSIGN(const Domain changed,
                co_await use.manage_domains.change(call, call.arguments.front(), std::move(edit)));
  co_return domain_response(200, DomainEntry{changed.id, changed}, call);
}

Answer verify_domain(const UseCases& use, ApiCall& call) {
  const Result<DomainEntry> verified = co_await use.manage_domains.verify(call, call.arguments.front());
  co_return domain_response(200, verified, call);
}

Answer delete_domain(const UseCases& use, ApiCall& call) {
  return when_done(use.remove_domain.remove(call, call.arguments.front()));
}

}  // namespace

void add_domain_routes(Routes& routes) {
  routes.add("GET", "/api/v1/domains", {Right::read, {"limit", "cursor"}, list_domains});
  routes.add("POST", "/api/v1/domains", {Right::manage, {}, add_domain});
  routes.add("GET", "/api/v1/domains/{host}", {Right::read, {}, show_domain});
  routes.add("PATCH", "/api/v1/domains/{host}", {Right::manage, {}, edit_domain});
  routes.add("DELETE", "/api/v1/domains/{host}", {Right::manage, {}, delete_domain});
  routes.add("POST", "/api/v1/domains/{host}/verify", {Right::manage, {}, verify_domain});
}

}  // namespace linnet::api
