// The part of LinkService that creates links.

#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/alias.hpp"
#include "links/codes/reserved_codes.hpp"
#include "links/link_service.hpp"

namespace linnet {
namespace {

bool may_hide_another(std::string_view code) {
  return contains(code, '/') ||
         (!is_alphanumeric(code.back()) && !is_letter_or_digit(code_points(code).back()));
}

/// Of an optional or a Result.
constexpr auto is_new = [](const auto& outcome) {
  return outcome && !outcome->was_reused && !outcome->is_replay;
};

/// Each item's, or "". Hashing is slow, so it waits until the limits have let a link through. Meanwhile the
/// item has a text of a hash's size, which no password fits.
std::vector<std::string> take_passwords(CreateCall& call) {
  std::vector<std::string> passwords(call.items.size());
  for (std::size_t i = 0; i < passwords.size(); ++i) {
    Result<LinkRequest>& request = call.items[i].request;
    const std::string* const typed = request ? request->details.get(&LinkOptions::password_hash) : nullptr;
    if (typed == nullptr || typed->empty()) continue;
    passwords[i] = *typed;
    request->details.set(&LinkOptions::password_hash, std::string(128, '!'));
  }
  return passwords;
}

Error no_free_code() {
  return unavailable("Every code that was tried is used. Only links with an alias can be created.");
}

void write_through(const Outcomes& outcomes, const SharedCache::Fill& fill) {
  if (!fill) return;
  std::vector<Link> links;
  for (const std::optional<Created>& outcome : outcomes) {
    if (outcome && is_new(outcome)) links.push_back(outcome->link);
  }
  fill(std::move(links));
}

}  // namespace

Future<Result<std::vector<Result<Created>>>> LinkService::create(CreateCall call) {
  std::vector<std::string> passwords = take_passwords(call);
  const Instant now = clock_.now();
  std::vector<Result<NewLink>> drafts;
  drafts.reserve(call.items.size());
  for (const CreateCall::Item& item : call.items)
    drafts.push_back(item.request ? draft(*item.request, call, now) : item.request.error());
  const auto reasons = co_await check(drafts, call);
  if (!reasons) co_return reasons.error();
  const Result<> hashed = co_await hash_passwords(drafts, std::move(passwords));
  if (!hashed) co_return hashed.error();
  auto answers = co_await store_drafts(std::move(drafts), call, now);
  if (!answers) co_return answers;
  Meter& made = call.caller.id == anonymous_caller ? made_by_anonymous_ : made_by_known_;
  made.add(std::ranges::count_if(*answers, is_new));
  co_await report_quarantined(*answers, *reasons);
  co_return answers;
}

Future<Result<>> LinkService::try_alias(Caller caller, LinkName alias) {
  const Result<Code> code = check_alias(alias.code, alias.domain, caller);
  if (!code) co_return code.error();
  if (policy_.gatekeeper != nullptr && alias.domain == default_domain) {
    std::vector<SafetyCheck> checks{{.alias = code->text()}};
    const auto checking =
        policy_.gatekeeper->check(Gatekeeper::Act::create, caller, {.is_rehearsal = true}, std::move(checks));
    const auto verdicts = co_await checking;
    if (verdicts && !verdicts->front()) co_return verdicts->front().error();
  }
  const LinkKey key = key_of(alias).value_or(LinkKey{});
  if (const std::optional<LinkKey> stem = stem_of(key)) {
    std::vector<ClaimKey> stems{ClaimKey::of_stem(*stem)};
    CO_TRY_ASSIGN(const ClaimOutcomes outcomes, co_await store_.holders(std::move(stems), clock_.now()));
    const std::optional<NameClaim>& holder = outcomes.front().holder;
    if (holder && !holder->admits({caller.workspace, caller.id})) co_return alias_taken(alias.domain, *code);
  }
  std::vector<LinkKey> keys{key};
  const auto found = co_await store_.find(std::move(keys));
  if (!found) co_return found.error();
  co_return found->front() ? alias_taken(alias.domain, *code) : Result<>();
}

Future<Result<std::vector<std::string>>> LinkService::check(std::vector<Result<NewLink>>& drafts,
                                                            const CreateCall& call) const {
  std::vector<std::string> reasons(drafts.size());
  std::vector<SafetyCheck> checks;
  for (const Result<NewLink>& one : drafts) {
    if (one)
      checks.push_back({one->link.destinations(),
                        one->has_alias && one->link.domain == default_domain ? one->link.code.text() : ""});
  }
  if (policy_.gatekeeper == nullptr || checks.empty()) co_return reasons;
  const Span span("targets.check");
  auto verdicts = co_await policy_.gatekeeper->check(Gatekeeper::Act::create, call.caller, call.origin,
                                                     std::move(checks));
  if (!verdicts) co_return verdicts.error();
  auto next = verdicts->begin();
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

Future<Done> LinkService::report_quarantined(const std::vector<Result<Created>>& answers,
                                             const std::vector<std::string>& reasons) const {
  std::vector<Future<Done>> notes;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!reasons[i].empty() && is_new(answers[i]))
      notes.push_back(policy_.gatekeeper->note(answers[i]->link, reasons[i]));
  }
  for (const Future<Done>& note : notes) co_await note;
  co_return Done{};
}

Future<Result<std::vector<Result<Created>>>> LinkService::store_drafts(std::vector<Result<NewLink>> drafts,
                                                                       CreateCall& call, Instant now) {
  std::vector<Result<Created>> answers;
  std::vector<CreateItem> pending;
  for (CreateCall::Item& item : call.items) {
    Result<NewLink>& drafted = drafts[answers.size()];
    // A refused item still goes to the store under a key, since it may have been valid when first sent.
    if (drafted || !call.idempotency_key.empty()) {
      pending.push_back(
          {static_cast<std::uint32_t>(answers.size()), std::move(item.fingerprint), std::nullopt});
    }
    // Each answer starts as the error that stands if the store makes no link.
    if (!drafted) {
      answers.emplace_back(drafted.error());
      continue;
    }
    answers.emplace_back(drafted->has_alias ? alias_taken(drafted->link.domain, drafted->link.code)
                                            : no_free_code());
    pending.back().new_link = std::move(*drafted);
  }

  // With one code in a hundred free, this fails one create in 23,000.
  constexpr int most_rounds = 1000;
  for (int round = 0; round < most_rounds && !pending.empty(); ++round) {
    const Result<> assigned = co_await assign_codes(pending, now);
    if (!assigned) co_return assigned.error();
    CreateBatch batch{call.caller.id, call.idempotency_key, now, pending};
    const SharedCache::Fill fill =
        caches_.shared != nullptr ? caches_.shared->start_fill(FeedPosition::newest()) : nullptr;
    auto outcomes = co_await writer_.create(std::move(batch));
    if (!outcomes) co_return outcomes.error();

    created_.add(std::ranges::count_if(*outcomes, is_new));
    write_through(*outcomes, fill);
    co_await announce(*outcomes);

    // A generated code can be an alias, a stem or a code of an earlier lap. Such an item goes round again,
    // with the next id.
    std::vector<CreateItem> again;
    for (std::size_t i = 0; i < pending.size(); ++i) {
      CreateItem& item = pending[i];
      if (std::optional<Created>& outcome = (*outcomes)[i]) {
        answers[item.position] = std::move(*outcome);
      } else if (item.new_link && !item.new_link->has_alias) {
        again.push_back(std::move(item));
      }
    }
    pending = std::move(again);
  }
  co_await withdraw_strays(answers, call.caller);
  co_return answers;
}

/// A domain may be removed while a link is being made on it. Its removal looks for links after it is stored,
/// and this looks at the domain after the links are, so one of the two sees the other.
Future<Done> LinkService::withdraw_strays(std::vector<Result<Created>>& answers, Caller caller) {
  for (Result<Created>& answer : answers) {
    if (!is_new(answer) || answer->link.domain == default_domain || !policy_.has_domain ||
        policy_.has_domain(answer->link.workspace, answer->link.domain))
      continue;
    LinkName name{answer->link.domain, answer->link.code.text()};
    std::ignore = co_await remove(caller, std::move(name));
    answer = make_error(ErrorCode::conflict, "The domain has just been removed, so the link was not kept.");
  }
  co_return Done{};
}

/// A visit that falls back on a shorter code waits for no news. So this node must hear at once of a code that
/// hides one.
Future<Done> LinkService::announce(const Outcomes& outcomes) const {
  for (const std::optional<Created>& outcome : outcomes) {
    if (!outcome || !may_hide_another(outcome->link.code.text())) continue;
    const Link& link = outcome->link;
    Change created{link.key(store_.code_scheme().format.letter_case), link.version};
    co_await caches_.evict(std::move(created));
  }
  co_return Done{};
}

Link LinkService::blank_link(const Caller& creator, DomainId domain, Code code, Instant now) const {
  return {.domain = domain,
          .workspace = creator.workspace,
          .creator = creator.id,
          .code = std::move(code),
          .target = TargetUrl::trusted({}),
          .redirect_type = policy_.default_redirect_type,
          .created_at = now,
          .updated_at = now,
          .options = {.forward_query = policy_.forwards_query}};
}

Result<NewLink> LinkService::draft(const LinkRequest& request, const CreateCall& call, Instant now) const {
  if (request.details.get(&Link::target) == nullptr)
    return invalid("\"long_url\" is missing. Give the URL that the link leads to.");
  const TargetPolicy& targets = call.caller.id == anonymous_caller ? anonymous_targets_ : policy_.targets;
  const auto details =
      CheckedDetails::check(request.details, {targets, call.own_bases, policy_.cleared_link()});
  if (!details) return details.error();
  auto code = request.alias ? check_alias(*request.alias, request.domain, call.caller) : Code::trusted({});
  if (!code) return code.error();

  Link link = blank_link(call.caller, request.domain, std::move(*code), now);
  if (const auto applied = details->apply_to(link); !applied) return applied.error();
  if (link.lifecycle.expires_at <= now) {
    return invalid("\"expires_at\" is in the past ({}), so the link would never work.",
                   format_rfc3339(link.lifecycle.expires_at));
  }
  return NewLink{std::move(link), request.alias.has_value(),
                 request.reuse_existing && call.caller.may(Right::known),
                 request.details.get(&Link::redirect_type) != nullptr, !call.caller.may(Right::read)};
}

Future<Result<>> LinkService::hash_passwords(std::vector<Result<NewLink>>& drafts,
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

Future<Result<>> LinkService::assign_codes(std::vector<CreateItem>& items, Instant now) {
  std::vector<NewLink*> needy;
  for (CreateItem& item : items) {
    if (item.new_link) needy.push_back(&*item.new_link);
  }
  while (!needy.empty()) {
    const auto ids = co_await generator_.take_ids(needy.size(), clock_.now());
    if (!ids) co_return ids.error();
    for (std::size_t i = 0; i < needy.size(); ++i) {
      Link& link = needy[i]->link;
      link.id = (*ids)[i];
      if (!needy[i]->has_alias) link.code = generator_.code_for(link.id, now);
    }
    std::erase_if(
        needy, [](const NewLink* one) { return one->has_alias || !is_reserved_word(one->link.code.text()); });
  }
  co_return Done{};
}

}  // namespace linnet
