#include "usecases/links/try_alias.hpp"

#include "links/codes/alias.hpp"
#include "links/codes/stems.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"
#include "usecases/links/link_names.hpp"

namespace linnet {

Future<Result<AliasAnswer>> TryAlias::ask(const CallContext& call, LinkName alias) {
  CO_TRY(call.require(Right::create));
  // For anonymous callers it would be a scan that nothing slows.
  if (!call.caller.may(Right::known))
    co_return make_error(ErrorCode::unauthorized, "Checking an alias needs a key.");
  const Result<> tried = co_await rehearse(call, std::move(alias));
  if (!tried && tried.error().code == ErrorCode::unavailable) co_return tried.error();
  co_return AliasAnswer{tried ? std::nullopt : std::optional(tried.error())};
}

Future<Result<>> TryAlias::rehearse(const CallContext& call, LinkName alias) {
  const Caller& caller = call.caller;
  CO_TRY(call.may_create_on(alias.domain, true));
  CO_TRY_ASSIGN(const Code code, check_alias(alias.code, alias.domain, caller));
  if (alias.domain == default_domain) {
    std::vector<SafetyCheck> checks{{.alias = code.text()}};
    const auto checking = safety_.check(Act::create, caller, {.is_rehearsal = true}, std::move(checks));
    const Result<Verdicts> verdicts = co_await checking;
    if (verdicts) CO_TRY(verdicts->front());
  }
  const LinkKey key = LinkKey::of(alias.domain, code, links_.code_scheme().format.letter_case);
  if (const std::optional<LinkKey> stem = stem_of(key)) {
    std::vector<ClaimKey> stems{ClaimKey::of_stem(*stem)};
    CO_TRY_ASSIGN(const ClaimOutcomes outcomes, co_await claims_.holders(std::move(stems), call.now));
    const std::optional<NameClaim>& holder = outcomes.front().holder;
    if (holder && !holder->admits({caller.workspace, caller.id})) co_return alias_taken(alias.domain, code);
  }
  std::vector<LinkKey> keys{key};
  CO_TRY_ASSIGN(const Links found, co_await links_.find(std::move(keys)));
  if (const std::optional<Link>& link = found.front())
    co_return can_restore(call, *link) ? alias_restorable(link->code) : alias_taken(alias.domain, code);
  co_return Done{};
}

}  // namespace linnet
