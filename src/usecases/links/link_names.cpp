#include "usecases/links/link_names.hpp"

#include <absl/container/flat_hash_set.h>
#include <algorithm>
#include <set>

#include "base/text/unicode.hpp"
#include "links/codes/alias.hpp"
#include "links/codes/stems.hpp"
#include "links/names/alias_rows.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"
#include "usecases/links/edit_links.hpp"

namespace linnet {
namespace {

Error id_in_use() {
  return make_error(ErrorCode::external_id_taken, "Another link of this workspace has that external id.");
}

void refuse(Result<>& outcome, const Error& error) {
  if (outcome) outcome = error;
}

Result<> check_spelling(const CallContext& call, DomainId domain, const Code& alias) {
  TRY(call.may_create_on(domain, /*chooses_code=*/true));
  TRY(check_alias(alias.text(), domain, call.caller));
  return Done{};
}

}  // namespace

NewAliases NewAliases::between(const Link& before, const Link& after) {
  NewAliases gained{&after, after.aliases};
  std::erase_if(gained.aliases,
                [&](const std::string& alias) { return std::ranges::count(before.aliases, alias) > 0; });
  return gained;
}

bool can_restore(const CallContext& call, const Link& link) {
  return link.lifecycle.is_deleted && !link.is_erased() && call.caller.may(Right::edit) &&
         call.reaches(link.ref());
}

Error fit_for(const CallContext& call, Error error) {
  const bool reads_every_link = call.caller.may(Right::read) && !call.caller.domain;
  return error.code == ErrorCode::external_id_taken && !reads_every_link ? id_in_use() : std::move(error);
}

LetterCase LinkNames::letter_case() const { return links_.code_scheme().format.letter_case; }

std::vector<LinkNames::Candidate> LinkNames::candidates_in(std::span<const NewAliases> wanted) const {
  std::vector<Candidate> candidates;
  for (std::size_t place = 0; place < wanted.size(); ++place) {
    const Link* const link = wanted[place].link;
    for (const std::string& text : wanted[place].aliases) {
      const Code alias = Code::trusted(text);
      candidates.push_back({place, link, alias, LinkKey::of(link->domain, alias, letter_case())});
    }
  }
  return candidates;
}

Future<Result<NameOutcomes>> LinkNames::vet(const CallContext& call, std::span<const NewAliases> wanted,
                                            Act act, bool is_rehearsal) {
  NameOutcomes outcomes(wanted.size());
  std::vector<Candidate> candidates = candidates_in(wanted);
  if (candidates.empty()) co_return outcomes;

  absl::flat_hash_set<LinkKey> asked;
  for (const NewAliases& one : wanted) asked.insert(one.link->key(letter_case()));
  for (const auto& [place, link, alias, key, is_own] : candidates) {
    if (const Result<> spelt = check_spelling(call, link->domain, alias); !spelt)
      refuse(outcomes[place], spelt.error());
    if (key == link->key(letter_case()))
      refuse(outcomes[place],
             make_error(ErrorCode::invalid_alias, "{} is the link's own code. Remove it from \"aliases\".",
                        quote(alias.text())));
    if (!asked.insert(key).second) refuse(outcomes[place], alias_taken(link->domain, alias));
  }
  CO_TRY(co_await look_for_rows(candidates, outcomes));
  std::erase_if(candidates, std::mem_fn(&Candidate::is_own));
  CO_TRY(co_await look_for_stems(call, candidates, outcomes));
  std::erase_if(candidates, [&](const Candidate& one) { return !outcomes[one.place]; });
  if (candidates.empty()) co_return outcomes;

  std::vector<SafetyCheck> checks;
  checks.reserve(candidates.size());
  for (const Candidate& one : candidates)
    checks.push_back({.alias = one.key.domain == default_domain ? one.alias.text() : ""});
  Origin origin{.address = call.client.address, .is_rehearsal = is_rehearsal};
  CO_TRY_ASSIGN(const Verdicts verdicts,
                co_await safety_.check(act, call.caller, std::move(origin), std::move(checks)));
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!verdicts[i]) refuse(outcomes[candidates[i].place], verdicts[i].error());
  }
  co_return outcomes;
}

Future<Result<>> LinkNames::look_for_rows(std::span<Candidate> candidates, NameOutcomes& outcomes) {
  std::vector<LinkKey> keys(candidates.size());
  std::ranges::transform(candidates, keys.begin(), &Candidate::key);
  CO_TRY_ASSIGN(const Links rows, co_await links_.find(std::move(keys)));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<Link>& row = rows[i];
    if (!row) continue;
    Candidate& one = candidates[i];
    one.is_own = one.link->id != LinkId{} && row->alias_of == one.link->key(letter_case()).code;
    if (!one.is_own) refuse(outcomes[one.place], alias_taken(row->domain, one.alias));
    if (row->code != one.alias)
      refuse(outcomes[one.place],
             make_error(ErrorCode::alias_taken, "This link has had that alias as {}. Spell it so.",
                        quote(row->code.text())));
  }
  co_return Done{};
}

Future<Result<>> LinkNames::look_for_stems(const CallContext& call, std::span<const Candidate> candidates,
                                           NameOutcomes& outcomes) {
  std::vector<const Candidate*> open;
  std::vector<ClaimKey> stems;
  for (const Candidate& one : candidates) {
    if (std::optional<LinkKey> stem = stem_of(one.key)) {
      open.push_back(&one);
      stems.push_back(ClaimKey::of_stem(std::move(*stem)));
    }
  }
  if (open.empty()) co_return Done{};
  CO_TRY_ASSIGN(const ClaimOutcomes found, co_await claims_.holders(std::move(stems), call.now));
  for (std::size_t i = 0; i < open.size(); ++i) {
    const std::optional<NameClaim>& holder = found[i].holder;
    if (holder && !holder->admits({open[i]->link->workspace, call.caller.id}))
      refuse(outcomes[open[i]->place], alias_taken(default_domain, open[i]->alias));
  }
  co_return Done{};
}

Future<Result<NameOutcomes>> LinkNames::take(const CallContext& call, std::span<const NewAliases> wanted) {
  NameOutcomes outcomes(wanted.size());
  const std::vector<Candidate> candidates = candidates_in(wanted);
  if (candidates.empty()) co_return outcomes;
  Drafts drafts{.caller = call.caller.id, .now = call.now};
  for (const Candidate& one : candidates) {
    NewLink row{.link = alias_row(*one.link, one.alias.text(), letter_case()), .has_alias = true};
    row.link.creator = call.caller.id;
    drafts.items.emplace_back(std::move(row));
  }
  CO_TRY_ASSIGN(const CreateAnswers answers, co_await creator_.create(std::move(drafts)));

  std::vector<Candidate> refused;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!answers[i]) refused.push_back(candidates[i]);
  }
  if (!refused.empty()) CO_TRY(co_await look_for_rows(refused, outcomes));
  for (const Candidate& one : refused) {
    if (!one.is_own) refuse(outcomes[one.place], alias_taken(one.key.domain, one.alias));
  }
  co_return outcomes;
}

Future<Result<Links>> LinkNames::holders_of_external_ids(std::span<const Link* const> links) {
  Links holders(links.size());
  std::vector<std::size_t> places;
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i]->external_id.empty()) continue;
    places.push_back(i);
    ids.push_back(links[i]->external_id);
  }
  if (ids.empty()) co_return holders;
  const WorkspaceId workspace = links.front()->workspace;
  CO_TRY_ASSIGN(Links found, co_await external_ids_.find(workspace, std::move(ids)));
  for (std::size_t i = 0; i < places.size(); ++i) holders[places[i]] = std::move(found[i]);
  co_return holders;
}

Future<Result<NameOutcomes>> LinkNames::try_external_ids(std::span<const Link* const> links) {
  CO_TRY_ASSIGN(const Links holders, co_await holders_of_external_ids(links));
  NameOutcomes outcomes(links.size());
  std::set<std::string_view> asked;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = *links[i];
    if (link.external_id.empty()) continue;
    const std::optional<Link>& holder = holders[i];
    if ((holder && holder->id != link.id) || !asked.insert(link.external_id).second)
      outcomes[i] = id_in_use();
  }
  co_return outcomes;
}

/// An edit that needs names changes nothing at first. It is run again once they are the link's.
Future<Result<Link>> LinkNames::change(const CallContext& call, LinkName name, LinkEditor::Edit edit,
                                       Act act) {
  constexpr int most_rounds = 20;
  // These two are the link with the names that it has been given so far, and with those that it waits for.
  Link granted;
  std::optional<Link> waiting;
  std::vector<NewAliases> aliases(1);
  bool needs_id = false;
  const LinkEditor::Edit once_granted = [&](const Link& link) -> Result<Link> {
    waiting.reset();
    TRY_ASSIGN(Link after, edit(link));
    const auto has_same_id = [&](const Link& other) {
      return other.external_id == after.external_id && other.workspace == after.workspace &&
             other.version == link.version;
    };
    needs_id = !after.external_id.empty() && !has_same_id(link) && !has_same_id(granted);
    const bool needs_aliases =
        !NewAliases::between(granted, {.aliases = NewAliases::between(link, after).aliases}).aliases.empty();
    if (!needs_id && !needs_aliases) return after;
    aliases.front() = NewAliases::between(link, waiting.emplace(std::move(after)));
    return link;
  };

  for (int round = 0; round < most_rounds; ++round) {
    CO_TRY_ASSIGN(Link link, co_await change_own_link(editor_, call, name, once_granted));
    if (!waiting) co_return link;
    const Link& wanted = *waiting;
    CO_TRY_ASSIGN(const NameOutcomes vetted, co_await vet(call, aliases, act, /*is_rehearsal=*/false));
    CO_TRY(vetted.front());
    Result<bool> has_id = true;
    if (needs_id) has_id = co_await external_ids_.claim_for_edit(wanted);
    if (!has_id) co_return fit_for(call, has_id.error());
    if (!*has_id) continue;
    CO_TRY_ASSIGN(const NameOutcomes taken, co_await take(call, aliases));
    CO_TRY(taken.front());
    granted = wanted;
  }
  co_return unavailable("The link is being changed by other calls all the time. Try again shortly.");
}

Future<Done> LinkNames::point_out_deleted(const CallContext& call, std::span<const LinkName> codes,
                                          CreateAnswers& answers) {
  std::vector<Result<Created>*> refused;
  std::vector<LinkKey> keys;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i].code.empty() || answers[i] || answers[i].error().code != ErrorCode::alias_taken) continue;
    refused.push_back(&answers[i]);
    keys.push_back(LinkKey::of(codes[i].domain, Code::trusted(codes[i].code), letter_case()));
  }
  if (refused.empty()) co_return Done{};
  const Result<Links> found = co_await links_.find(std::move(keys));
  for (std::size_t i = 0; found && i < refused.size(); ++i) {
    const std::optional<Link>& link = (*found)[i];
    if (link && can_restore(call, *link)) *refused[i] = alias_restorable(link->code);
  }
  co_return Done{};
}

}  // namespace linnet
