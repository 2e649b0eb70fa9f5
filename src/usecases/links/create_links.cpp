#include "usecases/links/create_links.hpp"

#include <algorithm>

#include "base/observe/trace.hpp"
#include "base/text/time_text.hpp"
#include "links/codes/alias.hpp"

namespace linnet {
namespace {

Meter& creator_meter(Metrics& metrics, std::string_view creator) {
  return metrics.counter("linnet_links_by_creator_total", "Links created by a call, imports aside.",
                         Metrics::label("creator", creator));
}

TargetPolicy for_anonymous(TargetPolicy policy) {
  if (policy.max_length <= TargetPolicy::anonymous_max_length) return policy;
  policy.max_length = TargetPolicy::anonymous_max_length;
  policy.length_rule = "for a caller with no key or account";
  return policy;
}

/// Gives an item's password, or "". Hashing is slow, so it waits until the limits have let the link through.
/// Meanwhile the item has a text of a hash's size, which no password fits.
std::string take_password(Result<LinkRequest>& request) {
  const std::string* const typed = request ? request->details.get(&LinkOptions::password_hash) : nullptr;
  if (typed == nullptr || typed->empty() || request->has_copied_password) return "";
  std::string password = *typed;
  request->details.set(&LinkOptions::password_hash, std::string(128, '!'));
  return password;
}

void hide_what_others_wrote(CreateAnswers& answers) {
  const Link blank;
  for (Result<Created>& answer : answers) {
    if (!answer || !answer->was_reused) continue;
    for (const LinkField* const field : link_fields()) {
      if (field->is_for_readers) field->copy(blank, answer->link);
    }
  }
}

}  // namespace

CreateLinks::CreateLinks(const LinkPolicy& policy, StoreNewLinks& storing, LinkNames& names,
                         SafetyChecker& safety, Passwords& passwords, const Clock& clock, Metrics& metrics)
    : policy_(policy),
      anonymous_targets_(for_anonymous(policy.targets)),
      storing_(storing),
      names_(names),
      safety_(safety),
      passwords_(passwords),
      clock_(clock),
      made_by_known_(creator_meter(metrics, "known")),
      made_by_anonymous_(creator_meter(metrics, "anonymous")) {}

Future<Result<CreateAnswers>> CreateLinks::create(const CallContext& call, CreateOrder order) {
  CO_TRY(call.require(Right::create));
  Drafts drafts{.caller = call.caller.id,
                .idempotency_key = std::move(order.idempotency_key),
                .now = clock_.now(),
                .fingerprints = std::move(order.fingerprints)};
  std::vector<std::string> passwords;
  for (Result<LinkRequest>& item : order.items) {
    passwords.push_back(take_password(item));
    drafts.items.push_back(item ? draft(call, std::move(*item), drafts.now) : item.error());
  }
  CO_TRY_ASSIGN(auto reasons, co_await check_safety(call, std::move(order.proof), drafts.items));
  const auto has_aliases = [](const Result<NewLink>& one) { return one && !one->link.aliases.empty(); };
  if (std::ranges::any_of(drafts.items, has_aliases)) CO_TRY(co_await vet_aliases(call, drafts.items));
  if (!std::ranges::all_of(passwords, &std::string::empty))
    CO_TRY(co_await hash_passwords(drafts.items, std::move(passwords)));
  CO_TRY_ASSIGN(CreateAnswers answers, co_await storing_.store(call, std::move(drafts), std::move(reasons)));
  Meter& made = call.caller.id == anonymous_caller ? made_by_anonymous_ : made_by_known_;
  made.add(std::ranges::count_if(answers, is_new));
  if (!call.caller.may(Right::read)) hide_what_others_wrote(answers);
  co_return answers;
}

Future<Result<Created>> CreateLinks::create_one(const CallContext& call, LinkRequest request) {
  CreateOrder order;
  order.items.emplace_back(std::move(request));
  CO_TRY_ASSIGN(CreateAnswers answers, co_await create(call, std::move(order)));
  co_return std::move(answers.front());
}

Result<NewLink> CreateLinks::draft(const CallContext& call, LinkRequest&& request, Instant now) const {
  const Caller& caller = call.caller;
  if (request.details.get(&Link::target) == nullptr)
    return invalid("\"long_url\" is missing. Give the URL that the link leads to.");
  TRY(call.may_create_on(request.domain, request.alias.has_value()));
  NewLink wanted{.link = blank_link(policy_, caller, request.domain, Code(), now),
                 .has_alias = request.alias.has_value(),
                 .reuse_existing = request.reuse_existing && caller.may(Right::known),
                 .chose_redirect_type = request.details.get(&Link::redirect_type) != nullptr,
                 .reuses_only_own = !caller.may(Right::read)};
  Link& link = wanted.link;
  const TargetPolicy& targets = caller.id == anonymous_caller ? anonymous_targets_ : policy_.targets;
  const auto details = CheckedDetails::check(std::move(request.details), {targets, call.bases, link});
  TRY(details);
  if (request.alias) {
    TRY_ASSIGN(link.code, check_alias(*request.alias, request.domain, caller));
  }
  TRY(details->apply_to(link));
  if (!link.aliases.empty() || !link.external_id.empty()) {
    if (caller.id == anonymous_caller)
      return forbidden(R"("aliases" and "external_id" need a key or an account.)");
    wanted.reuse_existing = false;
  }
  if (link.lifecycle.expires_at <= now)
    return invalid("\"expires_at\" is in the past ({}), so the link would never work.",
                   format_rfc3339(link.lifecycle.expires_at));
  return wanted;
}

Future<Result<std::vector<std::string>>> CreateLinks::check_safety(const CallContext& call, std::string proof,
                                                                   std::vector<Result<NewLink>>& drafts) {
  std::vector<std::string> reasons(drafts.size());
  std::vector<SafetyCheck> checks;
  for (const Result<NewLink>& one : drafts) {
    if (one)
      checks.push_back({one->link.destinations(),
                        one->has_alias && one->link.domain == default_domain ? one->link.code.text() : ""});
  }
  if (checks.empty()) co_return reasons;
  const Span span("targets.check");
  Origin origin{call.client.address, std::move(proof)};
  CO_TRY_ASSIGN(Verdicts verdicts,
                co_await safety_.check(Act::create, call.caller, std::move(origin), std::move(checks)));
  auto next = verdicts.begin();
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (!drafts[i]) continue;
    if (Result<Verdict>& verdict = *next++) {
      drafts[i]->link.lifecycle.state = verdict->state;
      reasons[i] = std::move(verdict->reason);
    } else {
      drafts[i] = verdict.error();
    }
  }
  co_return reasons;
}

Future<Result<>> CreateLinks::vet_aliases(const CallContext& call, std::vector<Result<NewLink>>& drafts) {
  std::vector<NewAliases> wanted;
  for (const Result<NewLink>& one : drafts) {
    if (one) wanted.push_back({&one->link, one->link.aliases});
  }
  CO_TRY_ASSIGN(const NameOutcomes outcomes,
                co_await names_.vet(call, wanted, Act::create, /*is_rehearsal=*/false));
  for (auto next = outcomes.begin(); Result<NewLink> & one : drafts) {
    if (!one) continue;
    if (const Result<>& outcome = *next++; !outcome) one = outcome.error();
  }
  co_return Done{};
}

Future<Result<>> CreateLinks::hash_passwords(std::vector<Result<NewLink>>& drafts,
                                             std::vector<std::string> passwords) {
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (!drafts[i] || passwords[i].empty()) continue;
    auto hash = co_await passwords_.hash(std::move(passwords[i]));
    if (hash)
      drafts[i]->link.options.password_hash = std::move(*hash);
    else if (hash.error().code == ErrorCode::unavailable)
      co_return hash.error();
    else
      drafts[i] = hash.error();
  }
  co_return Done{};
}

}  // namespace linnet
