#include "api/native/accounts/account_calls.hpp"
#include "api/native/moderation/moderation_routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_rule(JsonWriter& out, const HostRule& rule, const ApiCall& /*call*/) {
  begin_record(out, rule)
      .name("pattern")
      .string(rule.pattern)
      .name("list")
      .string(rule.blocks ? "block" : "allow");
  return out.name("reason").string_or_null(rule.reason).name("is_ban").boolean(rule.banned_by != CallerId{});
}

/// It takes the place of any with the same pattern.
Result<HostRule> put_rule(Revision& revision, std::string_view text, bool blocks, std::string_view why,
                          CallerId banned_by) {
  constexpr std::size_t most = 10'000;
  const Result<std::string> pattern = parse_pattern(text);
  if (!pattern) return pattern.error();
  const Result<std::string> reason = check_reason(why);
  if (!reason) return reason.error();
  if (const auto* const old = revision.directory.named<HostRule>(*pattern)) {
    revision.remove(*old);
  } else if (revision.directory.owned_by<HostRule>(first_workspace).size() >= most) {
    return invalid("There can be {} rules. A longer list goes in safety.block_files.", most);
  }
  auto rule = revision.make<HostRule>(first_workspace);
  std::tie(rule.pattern, rule.blocks, rule.reason, rule.banned_by) =
      std::tie(*pattern, blocks, *reason, banned_by);
  revision.put(rule);
  return rule;
}

Reply list_rules(const ApiCall& call) {
  return list_records(call, call.directory->owned_by<HostRule>(first_workspace), write_rule);
}

Reply create_rule(Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"pattern", "list", "reason"});
  const std::string pattern = fields.text("pattern").value_or("");
  const std::string list = fields.text("list").value_or("block");
  const std::string reason = fields.text("reason").value_or("");
  if (!fields.outcome()) return fields.outcome().error();
  if (list != "block" && list != "allow") return invalid("\"list\" must be block or allow.");
  const Result<HostRule> rule = put_rule(revision, pattern, list == "block", reason, {});
  if (!rule) return rule.error();
  JsonWriter out;
  return json_response(201, write_rule(out, *rule, call).end_object().take());
}

http::Response banned_response(std::string_view name, std::uint64_t number) {
  return json_response(200, JsonWriter().begin_object().name(name).count(number).end_object().take());
}

Answer ban(Accounts* accounts, LinkStore* store, LinkService* links, Bans* bans, ApiCall& call) {
  const Result<Json> body = co_await call.read_object(max_body_bytes);
  if (!body) co_return body.error();
  Fields fields(*body, {"short_url", "creator", "host", "reason"});
  const std::string url = fields.text("short_url").value_or("");
  const std::string host = fields.text("host").value_or("");
  const std::string reason = fields.text("reason").value_or("");
  // The first two ids are all anonymous callers and the admin key.
  const std::uint64_t creator =
      fields.number("creator", 2, std::numeric_limits<std::int64_t>::max()).value_or(0);
  if (!fields.outcome()) co_return fields.outcome().error();
  if (std::ranges::count(std::array{!url.empty(), !host.empty(), creator > 0}, true) != 1)
    co_return invalid(R"(Give one of "short_url", "creator" and "host".)");
  if (host.empty() && !reason.empty())
    co_return invalid(R"("reason" goes only with "host", whose rule keeps it.)");

  if (creator > 0) {
    const Result<std::size_t> count = co_await bans->ban_links_of(CallerId{creator}, call.caller.id);
    co_return count ? Reply(banned_response("banned", *count)) : count.error();
  }
  if (!host.empty()) {
    const Answer answer = revise(*accounts, call, [&](Revision& revision) -> Reply {
      const Result<HostRule> rule = put_rule(revision, host, true, reason, call.caller.id);
      return rule ? Reply(banned_response("rule", rule->id)) : rule.error();
    });
    co_return co_await answer;
  }
  const Result<Link> link = co_await link_at(*store, call, url);
  if (!link) co_return link.error();
  const auto banning = links->set_state(call.caller.id, *link, [](const Link&) { return LinkState::banned; });
  const Result<Link> banned = co_await banning;
  co_return banned ? Reply(banned_response("banned", 1)) : banned.error();
}

}  // namespace

void add_rule_routes(Routes& routes, Accounts& accounts, LinkStore& link_store, LinkService& links,
                     Bans& bans) {
  routes.add("GET", "/api/v1/rules", showing(Right::administer, {"limit", "cursor"}, list_rules));
  routes.add("POST", "/api/v1/rules", changing(Right::administer, accounts, create_rule));
  routes.add("DELETE", "/api/v1/rules/{id}", changing(Right::administer, accounts, remove_named<HostRule>));
  routes.add("POST", "/api/v1/bans",
             {Right::administer, {}, std::bind_front(ban, &accounts, &link_store, &links, &bans)});
}

}  // namespace linnet::api
