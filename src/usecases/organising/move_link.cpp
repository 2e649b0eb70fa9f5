#include "usecases/organising/move_link.hpp"

#include "links/codes/stems.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"

namespace linnet {

Future<Result<Link>> MoveLink::move(const CallContext& call, Caller there, LinkName name, SeenVersions seen) {
  CO_TRY(call.require(Right::manage));
  if (there.id != call.caller.id || !there.may(Right::manage)) co_return lacking(Right::manage, there);
  CO_TRY_ASSIGN(Link link, co_await finder_.get(call, std::move(name)));
  CO_TRY(seen.check(link));
  if (link.domain != default_domain)
    co_return invalid("A custom domain belongs to one workspace, so its links cannot move to another.");
  if (link.workspace != there.workspace) {
    CO_TRY_ASSIGN(Link moved, co_await hand_over(call, there, link));
    link = std::move(moved);
  }
  std::vector<std::string> codes = link.aliases;
  codes.push_back(link.code.text());
  for (const std::string& code : codes) {
    const Result<> brought = co_await bring_along(call, link, code);
    if (!brought)
      co_return unavailable(
          "The link has moved, but an outage kept its stems from following. To finish, move it once more, "
          "from its new workspace to that same one.");
  }
  co_return link;
}

Future<Result<Link>> MoveLink::hand_over(const CallContext& call, const Caller& there, const Link& link) {
  std::vector<SafetyCheck> checks{{link.destinations()}};
  Origin origin{call.client.address};
  CO_TRY_ASSIGN(const Verdicts verdicts,
                co_await safety_.check(Act::create, there, std::move(origin), std::move(checks)));
  CO_TRY_ASSIGN(const Verdict verdict, Result<Verdict>(verdicts.front()));
  LinkEditor::Edit edit = [&](Link latest) -> Result<Link> {
    if (latest.version != link.version) return link_has_changed(latest);
    latest.workspace = there.workspace;
    latest.lifecycle.state = under(verdict, latest.lifecycle.state);
    return latest;
  };
  CO_TRY_ASSIGN(Link moved, co_await names_.change(call, LinkName::of(link), std::move(edit)));
  const std::string reason =
      verdict.reason.empty() ? "It could not be scanned when it moved." : verdict.reason;
  if (moved.lifecycle.state != link.lifecycle.state) co_await safety_.note(moved, reason);
  co_return moved;
}

Future<Result<>> MoveLink::bring_along(const CallContext& call, const Link& link, std::string code) {
  const LetterCase letter_case = links_.code_scheme().format.letter_case;
  LinkName name{link.domain, std::move(code)};
  LinkEditor::Edit edit = [&](Link row) -> Result<Link> {
    if (row.alias_of == link.key(letter_case).code) row.workspace = link.workspace;
    return row;
  };
  CO_TRY_ASSIGN(const Link row,
                co_await editor_.change_row(call.caller.id, std::move(name), std::move(edit)));

  const LinkKey key = row.key(letter_case);
  const LinkKey stem = stem_of(key).value_or(key);
  const std::vector<ClaimKey> stems{ClaimKey::of_stem(stem)};
  CO_TRY_ASSIGN(const ClaimOutcomes found, co_await claims_.holders(stems, call.now));
  const std::optional<NameClaim>& holder = found.front().holder;
  if (!holder || holder->workspace == row.workspace) co_return Done{};
  const LinkId claimant = holder->link;
  if (stem != key) {
    // The stem stays if another link claimed it, or has it as its whole name.
    const auto finding = links_.find({stem});
    CO_TRY_ASSIGN(const Links named, co_await finding);
    if (claimant != row.id || named.front()) co_return Done{};
  }
  std::vector<ClaimRequest> requests{
      {.key = stems.front(), .proposal = NameClaim::of(row), .replaces = claimant}};
  CO_TRY(co_await claims_.claim(std::move(requests), call.now));
  co_return Done{};
}

}  // namespace linnet
