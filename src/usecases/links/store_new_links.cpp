#include "usecases/links/store_new_links.hpp"

namespace linnet {
namespace {

/// The alias that each item asked for, or an empty name. It ends with the last item that asked for one.
std::vector<LinkName> chosen_names(const Drafts& drafts) {
  std::vector<LinkName> chosen;
  for (std::size_t i = 0; i < drafts.items.size(); ++i) {
    const Result<NewLink>& one = drafts.items[i];
    if (!one || !one->has_alias) continue;
    chosen.resize(i);
    chosen.push_back(LinkName::of(one->link));
  }
  return chosen;
}

bool needs_alias_rows(const Result<Created>& answer) {
  return answer && !answer->was_reused && !answer->link.aliases.empty();
}

}  // namespace

Link blank_link(const LinkPolicy& policy, const Caller& creator, DomainId domain, Code code, Instant now) {
  Link link = policy.cleared_link();
  link.domain = domain;
  link.workspace = creator.workspace;
  link.creator = creator.id;
  link.code = std::move(code);
  link.created_at = link.updated_at = now;
  return link;
}

Future<Result<CreateAnswers>> StoreNewLinks::store(const CallContext& call, Drafts drafts,
                                                   std::vector<std::string> reasons) {
  const bool is_repeatable = !drafts.idempotency_key.empty();
  const std::vector<LinkName> chosen = chosen_names(drafts);
  CO_TRY_ASSIGN(CreateAnswers answers, co_await creator_.create(std::move(drafts)));
  if (!chosen.empty()) co_await names_.point_out_deleted(call, chosen, answers);
  Result<> named;
  if (std::ranges::any_of(answers, needs_alias_rows))
    named = co_await take_aliases(call, answers, is_repeatable);

  std::vector<Future<Done>> notes;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    Result<Created>& answer = answers[i];
    if (!answer) answer = fit_for(call, answer.error());
    if (is_new(answer) && has_lost_its_domain(answer->link))
      co_await withdraw(
          call.caller.id, answer,
          make_error(ErrorCode::conflict, "The domain has just been removed, so the link was not kept."));
    if (is_new(answer) && !reasons[i].empty()) notes.push_back(safety_.note(answer->link, reasons[i]));
  }
  for (const Future<Done>& note : notes) co_await note;
  CO_TRY(named);
  co_return answers;
}

/// An alias's row names its link's code, which only the create settles. So the rows come second, and a repeat
/// of the call makes those that an outage left out.
Future<Result<>> StoreNewLinks::take_aliases(const CallContext& call, CreateAnswers& answers,
                                             bool is_repeatable) {
  std::vector<Result<Created>*> named;
  std::vector<NewAliases> wanted;
  for (Result<Created>& answer : answers) {
    if (!needs_alias_rows(answer)) continue;
    named.push_back(&answer);
    wanted.push_back({&answer->link, answer->link.aliases});
  }
  const Result<NameOutcomes> outcomes = co_await names_.take(call, wanted);
  if (!outcomes && is_repeatable) co_return outcomes.error();
  for (std::size_t i = 0; i < named.size(); ++i) {
    const Result<> outcome = outcomes ? (*outcomes)[i] : Result<>(outcomes.error());
    if (!outcome) co_await withdraw(call.caller.id, *named[i], outcome.error());
  }
  co_return Done{};
}

Future<Done> StoreNewLinks::withdraw(CallerId by, Result<Created>& answer, Error refusal) {
  const auto withdrawing = editor_.change(by, LinkName::of(answer->link), [](Link link) -> Result<Link> {
    // A later version is one that somebody has seen and kept.
    if (link.version > 1) return link;
    link.lifecycle.is_deleted = true;
    link.aliases.clear();
    link.external_id.clear();
    return link;
  });
  std::ignore = co_await withdrawing;
  answer = std::move(refusal);
  co_return Done{};
}

/// A domain may be removed while a link is being made on it. RemoveDomain looks for links after it has stored
/// the removal, and this looks at the domain after the link is stored, so one of the two sees the other.
bool StoreNewLinks::has_lost_its_domain(const Link& link) const {
  if (link.domain == default_domain) return false;
  const auto directory = accounts_.directory();
  const auto* const domain = directory->domain(link.domain);
  return domain == nullptr || domain->is_removed || domain->workspace != link.workspace;
}

}  // namespace linnet
