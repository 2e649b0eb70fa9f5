#include "usecases/clicks/manage_shares.hpp"

#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

bool can_reach(const Caller& caller, const SharedReport& report) {
  return report.workspace == caller.workspace && caller.domain.value_or(report.domain) == report.domain;
}

std::vector<SharedReport> reports_of(AccountReader& reader, const Caller& caller) {
  std::vector<SharedReport> all = reader.all<SharedReport>(by::workspace(caller.workspace));
  std::erase_if(all, [&](const SharedReport& report) { return !can_reach(caller, report); });
  return all;
}

}  // namespace

Future<Result<std::vector<ShownShare>>> ManageShares::list(const CallContext& call) {
  const auto reading = scan_records<std::vector<SharedReport>>(
      accounts_, call, Right::edit,
      [&call](AccountReader& reader) { return reports_of(reader, call.caller); });
  CO_TRY_ASSIGN(std::vector<SharedReport> reports, co_await reading);
  std::vector<LinkName> names;
  for (const SharedReport& report : reports) {
    if (!report.code.empty()) names.push_back({report.domain, report.code});
  }
  CO_TRY_ASSIGN(const auto links, co_await links_.look_up(call, std::move(names)));
  std::vector<ShownShare> all;
  std::size_t next_link = 0;
  for (SharedReport& report : reports) {
    std::string_view status = report.code.empty() || links[next_link++] ? "active" : "link_gone";
    if (call.now >= report.expires_at) status = "expired";
    all.push_back({std::move(report), status});
  }
  co_return all;
}

Future<Result<SharedReport>> ManageShares::scope_of(const CallContext& call, const ShareOrder& order) {
  // An empty text must not widen the report to the whole workspace.
  if (order.code == "" || order.tag == "" || order.host == "")
    co_return invalid(
        R"("code", "tag" and "domain" cannot be empty. To share the workspace, leave them out.)");
  if (order.code && order.tag) co_return invalid(R"(Give "code" or "tag", not both.)");
  const std::string host = order.host.value_or("");
  const Domain* const domain = call.domain_named(host);
  if (domain == nullptr) co_return no_such_domain(host);

  SharedReport report;
  if (order.code || order.host || call.caller.domain) report.domain = domain->domain_id();
  if (order.code) {
    LinkName name{report.domain, order.code.value_or("")};
    CO_TRY_ASSIGN(const Link link, co_await links_.get(call, std::move(name)));
    report.code = link.code.text();
  }
  report.tag = order.tag.value_or("");
  if (report.tag.empty()) co_return report;
  LinkSearch search{.filter = {.with_tags = {{report.tag}}, .takes_deleted = true}};
  PageWanted one{.limit = 1};
  CO_TRY_ASSIGN(const LinkIds found, co_await lists_.ids(call, std::move(search), std::move(one)));
  if (found.ids.empty())
    co_return make_error(ErrorCode::not_found, "No link has the tag {}.", quote(report.tag));
  co_return report;
}

Future<Result<Issued<SharedReport>>> ManageShares::create(const CallContext& call, ShareOrder order) {
  CO_TRY(call.require(Right::edit));
  if (order.expires_at <= call.now)
    co_return invalid("\"expires_at\" is in the past, so the report would never open.");
  const std::string password = order.password.value_or("");
  // It is sent in a header, which cannot have those.
  if (order.password && (password.empty() || password.size() > Passwords::max_bytes ||
                         trim(password) != password || has_control_character(password))) {
    co_return invalid("\"password\" must be 1 to {} bytes on one line, with no space at its start or end.",
                      Passwords::max_bytes);
  }
  CO_TRY_ASSIGN(std::string name, check_name("A report's name", order.name));
  CO_TRY_ASSIGN(SharedReport wanted, co_await scope_of(call, order));
  wanted.name = std::move(name);
  if (!password.empty()) {
    const auto hashing = passwords_.hash(password);
    CO_TRY_ASSIGN(wanted.password_hash, co_await hashing);
  }
  const auto storing = revise<Issued<SharedReport>>(
      accounts_, call, Right::edit, [&](Revision& revision) -> Result<Issued<SharedReport>> {
        TRY(revision.require_room<SharedReport>(1000));
        SharedReport report = wanted;
        static_cast<Record&>(report) = revision.make<Record>(call.caller.workspace);
        Issued<SharedReport> issued = issue(std::move(report), "lnr_", order.expires_at);
        revision.put(issued.record);
        return issued;
      });
  co_return co_await storing;
}

Future<Result<>> ManageShares::revoke(const CallContext& call, std::string id) {
  return revise<Done>(accounts_, call, Right::edit, [id = std::move(id)](Revision& revision) -> Result<> {
    const std::optional<SharedReport> report = revision.with_id<SharedReport>(id);
    if (!report || !can_reach(revision.caller, *report))
      return make_error(ErrorCode::not_found, "This workspace has no shared report with the id {}.",
                        quote(id));
    retire(revision, *report, report->name, 0);
    return Done{};
  });
}

Future<Result<>> ManageShares::follow_tag(const CallContext& call, std::string_view tag,
                                          std::string new_name) {
  return revise<Done>(accounts_, call, Right::edit,
                      [key = tag_key(tag), new_name = std::move(new_name)](Revision& revision) {
                        for (SharedReport& report : reports_of(revision, revision.caller)) {
                          if (tag_key(report.tag) != key) continue;
                          report.tag = new_name;
                          revision.put(report);
                        }
                        return Result<>();
                      });
}

}  // namespace linnet
