#include "accounts/domains.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "api/native/accounts/domain_changes.hpp"

namespace linnet::api {
namespace {

/// A domain as the API shows it: one that is served, or a claim on one.
struct Listed {
  RecordId id;
  Domain domain;
  const Claim* claim = nullptr;

  static Listed of(const Domain& domain) { return {domain.id, domain}; }
  static Listed of(const Claim& claim) {
    Listed listed{claim.id, {}, &claim};
    listed.domain.created_at = claim.created_at;
    listed.domain.host = claim.host;
    return listed;
  }
};

JsonWriter& write_domain(JsonWriter& out, const Listed& listed, const ApiCall& call) {
  const Domain& domain = listed.domain;
  out.begin_object().name("host").string(domain.host.empty() ? call.bases.front().host.text() : domain.host);
  out.name("is_default").boolean(domain.host.empty()).name("verified").boolean(listed.claim == nullptr);
  out.name("root_url")
      .string_or_null(domain.root_url)
      .name("not_found_url")
      .string_or_null(domain.not_found_url);
  out.name("expired_url").string_or_null(domain.expired_url);
  out.name("alias_policy").string(domain.alias_policy.empty() ? "open" : domain.alias_policy);
  out.name("created_at").time(domain.created_at).name("verification");
  if (listed.claim == nullptr) return out.null();
  out.begin_object().name("type").string("TXT").name("name").string(listed.claim->record_name());
  return out.name("value").string(listed.claim->proof).end_object();
}

template <class Kind>
Reply domain_reply(int status, const Result<Kind>& record, const ApiCall& call) {
  if (!record) return record.error();
  JsonWriter out;
  return json_response(status, write_domain(out, Listed::of(*record), call).end_object().take());
}

std::vector<Listed> callers_domains(const ApiCall& call) {
  std::vector<Listed> all;
  for (const Domain* const one :
       call.directory->select<Domain>([&](const Domain& domain) { return may_use(call.caller, domain); }))
    all.push_back(Listed::of(*one));
  for (const Claim* const one : call.directory->owned_by<Claim>(call.caller.workspace)) {
    if (!call.caller.domain) all.push_back(Listed::of(*one));
  }
  std::ranges::sort(all, {}, &Listed::id);
  return all;
}

Result<Listed> named_domain(const ApiCall& call) {
  const std::string& name = call.arguments.front();
  if (const Domain* const domain = call.domain_named(name)) return Listed::of(*domain);
  const Claim* const claim =
      claim_on(*call.directory, call.caller.workspace, check_host_name(name).value_or(""));
  if (claim != nullptr && !call.caller.domain) return Listed::of(*claim);
  return make_error(ErrorCode::not_found, "The domain {} is not one of yours.", quote(name));
}

Reply list_domains(const ApiCall& call) {
  const std::vector<Listed> all = callers_domains(call);
  std::vector<const Listed*> items;
  items.reserve(all.size());
  for (const Listed& one : all) items.push_back(&one);
  return list_records(call, std::move(items), write_domain);
}

Reply show_domain(const ApiCall& call) {
  const auto listed = named_domain(call);
  if (!listed) return listed.error();
  JsonWriter out;
  return json_response(200, write_domain(out, *listed, call).end_object().take());
}

Reply add_domain(Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"host"});
  const auto host = check_host_name(fields.text("host").value_or(""));
  if (!fields.outcome()) return fields.outcome().error();
  if (!host) return host.error();
  // A custom domain has no API, so this would shut everybody out.
  const auto would_serve = [&](const WebUrl& base) {
    const std::string& reached_at = base.host.text();
    return reached_at == *host || (reached_at == "www." + *host && reached_at != call.base_host);
  };
  if (std::ranges::any_of(call.bases, would_serve))
    return make_error(ErrorCode::conflict, "{} is where this server's API is reached.", quote(*host));
  return call.caller.is_admin ? domain_reply(201, grant_host(revision, *host), call)
                              : domain_reply(201, claim_host(revision, *host), call);
}

Answer edit_domain(Accounts* accounts, const LinkService* links, ApiCall& call) {
  const Result<Json> body = co_await call.read_object(max_body_bytes);
  if (!body) co_return body.error();
  const auto listed = named_domain(call);
  if (!listed) co_return listed.error();
  if (listed->claim != nullptr) co_return make_error(ErrorCode::conflict, "Verify the domain first.");
  const std::function<Result<>(Domain&)> edit = [&](Domain& domain) {
    Fields fields(*body, {"root_url", "not_found_url", "expired_url", "alias_policy"});
    fields.update("root_url", domain.root_url);
    fields.update("not_found_url", domain.not_found_url);
    fields.update("expired_url", domain.expired_url);
    fields.update("alias_policy", domain.alias_policy);
    return fields.outcome();
  };
  const Result<Domain> changed = co_await change_domain(*accounts, links->policy(), call, listed->id, edit);
  co_return domain_reply(200, changed, call);
}

Answer verify(Accounts* accounts, Dns* dns, const ApiCall& call) {
  const auto listed = named_domain(call);
  if (!listed) co_return listed.error();
  const Claim* const claim = listed->claim;
  if (claim == nullptr) co_return show_domain(call);
  if (!call.caller.is_admin) {
    const auto records = co_await dns->text_records(claim->record_name());
    if (!records) co_return records.error();
    if (std::ranges::none_of(*records,
                             [&](const std::string& record) { return trim(record) == claim->proof; })) {
      co_return forbidden(
          "{} has no TXT record with the value {}. A new record can take some minutes to show.",
          claim->record_name(), claim->proof);
    }
  }
  const Answer answer = revise(*accounts, call, [&](Revision& revision) {
    return domain_reply(200, grant_host(revision, claim->host), call);
  });
  co_return co_await answer;
}

Future<Result<>> require_no_links(LinkService& links, Caller caller, DomainId domain) {
  LinkQuery query{.domain = domain, .limit = 1};
  const auto page = co_await links.list(caller, std::move(query));
  if (!page) co_return page.error();
  if (!page->items.empty())
    co_return make_error(ErrorCode::conflict, "The domain still has links. Delete them first.");
  co_return Done{};
}

/// A create may be answered between a look for links and the removal. So this looks again afterwards, and
/// the domain is put back if need be. A create that is later than that finds the domain gone.
Future<Result<>> remove_if_empty(Accounts& accounts, LinkService& links, const ApiCall& call,
                                 const Domain& domain) {
  const auto removing = accounts.revise(call.caller, call.now, [&](Revision& revision) {
    if (may_use(call.caller, *revision.directory.find<Domain>(domain.id))) remove_domain(revision, domain);
    return Result<>();
  });
  Result<> done = co_await removing;
  if (!done) co_return done;
  done = co_await require_no_links(links, call.caller, domain.domain_id());
  if (done) co_return done;
  const auto restoring = accounts.revise(call.caller, call.now, [&](Revision& revision) {
    if (revision.directory.find<Domain>(domain.id)->is_removed) revision.put(domain);
    return Result<>();
  });
  const Result<> restored = co_await restoring;
  co_return restored ? done : restored;
}

Answer remove(Accounts* accounts, LinkService* links, ClickStore* clicks, const ApiCall& call) {
  const auto listed = named_domain(call);
  if (!listed) co_return listed.error();
  if (listed->domain.host.empty()) co_return forbidden("The default domain cannot be removed.");
  if (listed->claim != nullptr) {
    const Answer answer = revise(*accounts, call, [&](Revision& revision) -> Reply {
      revision.remove(*listed->claim);
      return no_content();
    });
    co_return co_await answer;
  }
  // Its missed codes go first, so that no failure leaves them to the host's next owner.
  Result<> done = co_await require_no_links(*links, call.caller, listed->domain.domain_id());
  if (done) done = co_await clicks->forget_misses(listed->domain.domain_id());
  if (done) done = co_await remove_if_empty(*accounts, *links, call, listed->domain);
  if (!done) co_return done.error();
  co_return no_content();
}

}  // namespace

void add_domain_routes(Routes& routes, Accounts& accounts, LinkService& links, ClickStore& clicks, Dns& dns) {
  routes.add("GET", "/api/v1/domains", showing(Right::read, {"limit", "cursor"}, list_domains));
  routes.add("POST", "/api/v1/domains", changing(Right::manage, accounts, add_domain));
  routes.add("GET", "/api/v1/domains/{host}", showing(Right::read, {}, show_domain));
  routes.add("PATCH", "/api/v1/domains/{host}",
             {Right::manage, {}, std::bind_front(edit_domain, &accounts, &links)});
  routes.add("DELETE", "/api/v1/domains/{host}",
             {Right::manage, {}, std::bind_front(remove, &accounts, &links, &clicks)});
  routes.add("POST", "/api/v1/domains/{host}/verify",
             {Right::manage, {}, std::bind_front(verify, &accounts, &dns)});
}

}  // namespace linnet::api
