#include "accounts/domains.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/shlink/calls.hpp"

namespace linnet::api::shlink {
namespace {

/// Here, any path that no link has is one kind of miss.
void write_redirects(JsonWriter& out, const Domain& domain) {
  out.begin_object()
      .name("baseUrlRedirect")
      .string_or_null(domain.root_url)
      .name("regular404Redirect")
      .string_or_null(domain.not_found_url);
  out.name("invalidShortUrlRedirect").string_or_null(domain.not_found_url).end_object();
}

}  // namespace

Answer list_domains(Exchange& exchange) {
  const ApiCall& call = exchange.call;
  JsonWriter out;
  out.begin_object().name("domains").begin_object().name("data").begin_array();
  for (const Domain* const domain :
       call.directory->select<Domain>([&](const Domain& one) { return may_use(call.caller, one); })) {
    out.begin_object()
        .name("domain")
        .string(exchange.names().host(domain->domain_id()))
        .name("isDefault")
        .boolean(domain->host.empty());
    write_redirects(out.name("redirects"), *domain);
    out.end_object();
  }
  write_redirects(out.end_array().name("defaultRedirects"), Domain());
  co_return json_response(200, out.end_object().end_object().take());
}

Answer edit_domain(Exchange& exchange) {
  const ApiCall& call = exchange.call;
  const std::string host = exchange.body.text("domain").value_or("");
  if (host.empty()) co_return Problem::invalid_data({"domain"}, "\"domain\" is missing.").response();
  const Domain* const named = exchange.domain_named(host);
  if (named == nullptr) co_return no_such_domain(host).response();
  if (named->host.empty() && !call.caller.is_admin)
    co_return forbidden("Only an admin can change the default domain.");

  const Answer answer = revise(exchange.core.accounts, call, [&](Revision& revision) -> Reply {
    Domain domain = *revision.directory.find<Domain>(named->id);
    if (!may_use(call.caller, domain)) return no_such_domain(host).response();
    Fields fields(exchange.body.json());
    fields.update("baseUrlRedirect", domain.root_url);
    // Clients send both, so the one that they changed counts.
    std::string regular = domain.not_found_url;
    std::string invalid = domain.not_found_url;
    fields.update("regular404Redirect", regular);
    fields.update("invalidShortUrlRedirect", invalid);
    domain.not_found_url = invalid != domain.not_found_url ? invalid : regular;
    if (!fields.outcome()) return fields.outcome().error();
    const Result<Domain> saved =
        save_domain(revision, std::move(domain), exchange.core.links.policy().targets, call.bases);
    if (!saved) return Problem::invalid_data({}, saved.error().message).response();
    JsonWriter out;
    write_redirects(out, *saved);
    return json_response(200, out.take());
  });
  co_return co_await answer;
}

}  // namespace linnet::api::shlink
