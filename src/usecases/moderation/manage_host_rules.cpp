#include "usecases/moderation/manage_host_rules.hpp"

#include "usecases/accounts/revising.hpp"
#include "usecases/moderation/report_abuse.hpp"

namespace linnet {

Result<std::vector<const HostRule*>> ManageHostRules::list(const CallContext& call) {
  TRY(call.require(Right::administer));
  return call.directory->owned_by<HostRule>(first_workspace);
}

Future<Result<HostRule>> ManageHostRules::add(const CallContext& call, RuleRequest request) {
  CO_TRY_ASSIGN(HostRule rule, co_await put(call, std::move(request)));
  // The rule is stored and blocks, so a failure here is only a delay.
  if (rule.banned_by != CallerId{}) std::ignore = co_await bans_.start_on(rule);
  co_return rule;
}

Future<Result<HostRule>> ManageHostRules::put(const CallContext& call, RuleRequest request) {
  return revise<HostRule>(
      accounts_, call, Right::administer,
      [request = std::move(request)](Revision& revision) -> Result<HostRule> {
        constexpr std::size_t most = 10'000;
        auto rule = revision.make<HostRule>(first_workspace);
        TRY_ASSIGN(rule.pattern, parse_pattern(request.pattern));
        TRY_ASSIGN(rule.reason, check_reason(request.reason));
        rule.blocks = request.effect != RuleRequest::Effect::allow;
        if (request.effect == RuleRequest::Effect::ban) rule.banned_by = revision.caller.id;
        if (const auto* const old = revision.directory.named<HostRule>(rule.pattern)) {
          revision.remove(*old);
        } else if (revision.directory.owned_by<HostRule>(first_workspace).size() >= most) {
          return invalid("There can be {} rules. A longer list goes in safety.block_files.", most);
        }
        revision.put(rule);
        return rule;
      });
}

Future<Result<>> ManageHostRules::remove(const CallContext& call, std::string id) {
  return remove_own_record<HostRule>(accounts_, call, Right::administer, std::move(id));
}

}  // namespace linnet
