#include "accounts/keys.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_key(JsonWriter& out, const ApiKey& key, const ApiCall& call) {
  const Names names = Names::of(call);
  begin_record(out, key).name("name").string(key.name).name("role").string(role_name(key));
  out.name("prefix").string(key.prefix).name("workspace").string(names.workspace(key.workspace));
  out.name("domain").string_or_null(key.domain == DomainId{} ? "" : names.host(key.domain));
  key.user == 0 ? out.name("user_id").null() : out.name("user_id").count(key.user);
  out.name("yourls").boolean(!key.sealed_secret.empty());
  return out.name("expires_at").time(key.expires_at);
}

Reply list_keys(const ApiCall& call) {
  const auto is_shown = [&](const ApiKey& key) {
    return key.workspace == call.caller.workspace && (call.caller.is_admin || !key.is_admin);
  };
  return list_records(call, call.directory->select<ApiKey>(is_shown), write_key);
}

Reply create_key(const std::string& sealing_key, Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"name", "role", "domain", "expires_at", "yourls", "token"});
  KeyRequest request{.name = fields.text("name").value_or(""),
                     .role = fields.text("role").value_or("editor"),
                     .expires_at = fields.time("expires_at").value_or(Instant::max()),
                     .secret = fields.text("token")};
  if (fields.boolean("yourls").value_or(false)) request.sealing_key = sealing_key;
  const auto host = fields.text("domain");
  if (!fields.outcome()) return fields.outcome().error();
  if (request.secret && !request.sealing_key)
    return invalid(R"("token" is only for a key with "yourls": true.)");
  if (host) {
    const Domain* const domain = call.domain_named(*host);
    if (domain == nullptr) return invalid("The domain {} is not one of yours.", quote(*host));
    request.domain = domain->domain_id();
  }
  const auto issued = issue_key(revision, request);
  if (!issued) return issued.error();
  JsonWriter out;
  return json_response(
      201, write_key(out, issued->record, call).name("key").string(issued->token).end_object().take());
}

Reply revoke(Revision& revision, const ApiCall& call, const Json& body) {
  if (const auto key = named_record<ApiKey>(revision.directory, call);
      key && (*key)->is_admin && !call.caller.is_admin)
    return forbidden("Only an admin can revoke an admin key.");
  return remove_named<ApiKey>(revision, call, body);
}

}  // namespace

void add_key_routes(Routes& routes, Accounts& accounts, const std::string& sealing_key) {
  routes.add("GET", "/api/v1/keys", showing(Right::manage, {"limit", "cursor"}, list_keys));
  routes.add("POST", "/api/v1/keys",
             changing(Right::manage, accounts, std::bind_front(create_key, sealing_key)));
  routes.add("DELETE", "/api/v1/keys/{id}", changing(Right::manage, accounts, revoke));
}

}  // namespace linnet::api
