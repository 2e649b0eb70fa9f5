#include "links/link_service.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

Error not_found(std::string_view code) {
  return make_error(ErrorCode::not_found, "No link has the code {}.", quote(code));
}

Error gone(const Link& link) {
  if (link.is_erased())
    return make_error(ErrorCode::gone, "The link {} was erased, for good.", quote(link.code.text()));
  return make_error(ErrorCode::gone, "The link {} was deleted. Restore it to use it again.",
                    quote(link.code.text()));
}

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

}  // namespace

LinkService::LinkService(LinkStore& store, LinkWriter& writer, LinkPolicy policy, LinkCaches caches,
                         Passwords& passwords, const Clock& clock, Metrics& metrics)
    : store_(store),
      writer_(writer),
      policy_(std::move(policy)),
      anonymous_targets_(for_anonymous(policy_.targets)),
      caches_(std::move(caches)),
      passwords_(passwords),
      clock_(clock),
      generator_(writer),
      created_(metrics.counter("linnet_links_created_total", "Links created.")),
      made_by_known_(creator_meter(metrics, "known")),
      made_by_anonymous_(creator_meter(metrics, "anonymous")),
      archived_(metrics.counter("linnet_links_archived_total", "Expired links moved into the archive.")) {}

Future<Result<std::vector<Result<Link>>>> LinkService::look_up(Caller caller, std::vector<LinkName> names) {
  std::vector<LinkKey> keys;
  keys.reserve(names.size());
  for (const LinkName& name : names) keys.push_back(key_of(name).value_or(LinkKey{}));
  const auto finding =
      caches_.find && keys.size() > 1 ? caches_.find(std::move(keys)) : store_.find(std::move(keys));
  auto found = co_await finding;
  if (!found) co_return found.error();

  std::vector<Result<Link>> answers;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::optional<Link>& link = (*found)[i];
    if (!link || link->workspace != caller.workspace) {
      answers.emplace_back(not_found(names[i].code));
    } else if (link->lifecycle.is_deleted) {
      answers.emplace_back(gone(*link));
    } else {
      answers.emplace_back(std::move(*link));
    }
  }
  co_return answers;
}

Future<Result<Link>> LinkService::get(Caller caller, LinkName name) {
  std::vector<LinkName> names{std::move(name)};
  auto answers = co_await look_up(caller, std::move(names));
  if (!answers) co_return answers.error();
  co_return std::move(answers->front());
}

Future<Result<Link>> LinkService::get_even_deleted(Caller caller, LinkName name) {
  std::vector<LinkKey> keys{key_of(name).value_or(LinkKey{})};
  auto found = co_await store_.find(std::move(keys));
  if (!found) co_return found.error();
  std::optional<Link>& link = found->front();
  if (!link || link->workspace != caller.workspace) co_return not_found(name.code);
  co_return std::move(*link);
}

Future<Result<Page<Link>>> LinkService::list(Caller caller, LinkQuery query) {
  query.workspace = caller.workspace;
  query.tag = normalise_tag(query.tag);
  query.now = clock_.now();
  if (policy_.block_test) query.is_blocked = policy_.block_test();
  return store_.list(std::move(query));
}

Future<Result<Link>> LinkService::edit(LinkName name, EditCall call) {
  if (const std::string* const password = call.details.get(&LinkOptions::password_hash);
      password != nullptr && !password->empty()) {
    CO_TRY_ASSIGN(std::string hash, co_await passwords_.hash(*password));
    call.details.set(&LinkOptions::password_hash, std::move(hash));
  }
  const Link cleared = policy_.cleared_link();
  const auto details =
      CheckedDetails::check(std::move(call.details), {policy_.targets, call.own_bases, cleared});
  if (!details) co_return details.error();
  std::vector<SafetyCheck> checks{{details->destinations()}};
  Verdict verdict;
  if (policy_.gatekeeper != nullptr && !checks.front().destinations.empty()) {
    const auto checking =
        policy_.gatekeeper->check(Gatekeeper::Act::edit, call.caller, Origin(), std::move(checks));
    const auto verdicts = co_await checking;
    const Result<Verdict> given = verdicts ? verdicts->front() : verdicts.error();
    if (!given) co_return given.error();
    verdict = *given;
  }

  LinkState before{};
  LinkStore::Edit apply = [&](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return gone(link);
    before = link.lifecycle.state;
    const LinkState state = call.state.value_or(link.lifecycle.state);
    if (state != link.lifecycle.state && !call.caller.is_admin &&
        (is_moderated(state) || is_moderated(link.lifecycle.state)))
      return forbidden("Only an admin can set or lift a quarantine or a ban.");
    link.lifecycle.state = under(verdict, state);
    if (const auto applied = details->apply_to(link); !applied) return applied.error();
    return link;
  };
  Result<Link> edited = co_await change(call.caller, std::move(name), std::move(apply));
  if (verdict.state == LinkState::held) verdict.reason = "Its new destinations could not be scanned at once.";
  if (edited && policy_.gatekeeper != nullptr && edited->lifecycle.state != before)
    co_await policy_.gatekeeper->note(*edited, verdict.reason);
  co_return edited;
}

Future<Result<Link>> LinkService::set_state(CallerId by, Link link,
                                            std::function<LinkState(const Link&)> decide,
                                            std::string reason) {
  bool has_changed = false;
  LinkStore::Edit apply = [&](Link latest) -> Result<Link> {
    const LinkState state = latest.is_erased() ? latest.lifecycle.state : decide(latest);
    has_changed = std::exchange(latest.lifecycle.state, state) != state;
    return latest;
  };
  const Caller moderator{by, link.workspace, true};
  LinkName name{link.domain, link.code.text()};
  Result<Link> edited = co_await change(moderator, std::move(name), std::move(apply));
  if (edited && has_changed && policy_.gatekeeper != nullptr)
    co_await policy_.gatekeeper->note(*edited, reason);
  co_return edited;
}

Future<Result<Link>> LinkService::remove(Caller caller, LinkName name) {
  return change(caller, std::move(name), [](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return gone(link);
    link.lifecycle.is_deleted = true;
    return link;
  });
}

Future<Result<Link>> LinkService::restore(Caller caller, LinkName name) {
  return change(caller, std::move(name), [](Link link) -> Result<Link> {
    if (link.is_erased()) return gone(link);
    link.lifecycle.is_deleted = false;
    return link;
  });
}

Future<Result<Link>> LinkService::forget_earlier_clicks(Caller caller, LinkName name) {
  return change(caller, std::move(name), [](Link link) -> Result<Link> {
    link.options.earlier = {};
    return link;
  });
}

Future<Result<Spending>> LinkService::spend_click(LinkName name, std::string receipt) {
  const ClickRequest request{key_of(name).value_or(LinkKey{}), clock_.now(), std::move(receipt)};
  auto outcome = co_await writer_.spend_click(request);
  if (!outcome) co_return outcome.error();
  std::optional<Spending>& spending = *outcome;
  if (!spending) co_return not_found(name.code);
  Change changed{request.key, spending->link.version};
  if (spending->link.status_at(request.now) != LinkStatus::active) co_await caches_.evict(std::move(changed));
  co_return std::move(*spending);
}

Future<Result<bool>> LinkService::archive_some() {
  const Result<std::size_t> count = co_await store_.archive(clock_.now() - policy_.archive_after);
  if (!count) co_return count.error();
  archived_.add(static_cast<std::int64_t>(*count));
  co_return *count > 0;
}

Future<Result<>> LinkService::erase_all(Caller caller, ErasureQuery query,
                                        std::function<Future<Result<>>(std::vector<LinkId>)> then) {
  constexpr std::size_t ids_at_once = 100'000;
  std::vector<LinkId> ids;
  for (bool has_more = true; has_more;) {
    const Actor actor{caller.id, clock_.now()};
    const Result<ErasureStep> step = co_await store_.erase(query, actor);
    if (!step) co_return step.error();
    for (const Link& link : step->links) {
      ids.push_back(link.id);
      Change changed{link.key(store_.code_scheme().format.letter_case), link.version};
      co_await caches_.evict(std::move(changed));
    }
    has_more = step->past.has_value();
    query.past = step->past.value_or(LinkId{});
    if (has_more && ids.size() < ids_at_once) continue;
    const Result<> done = co_await then(std::exchange(ids, {}));
    if (!done) co_return done;
  }
  co_return Done{};
}

Future<Result<Link>> LinkService::change(Caller caller, LinkName name, LinkStore::Edit edit) {
  const std::optional<LinkKey> key = key_of(name);
  if (!key) co_return not_found(name.code);
  const Actor actor{caller.id, clock_.now()};
  LinkStore::Edit guarded = [&](const Link& link) -> Result<Link> {
    if (link.workspace != caller.workspace) return not_found(name.code);
    Result<Link> edited = edit(link);
    if (edited && *edited != link) edited->updated_at = actor.at;
    return edited;
  };
  auto stored = co_await writer_.edit(*key, actor, std::move(guarded));
  if (!stored) co_return stored.error();
  std::optional<Link>& link = *stored;
  if (!link) co_return not_found(name.code);

  Change changed{*key, link->version};
  co_await caches_.evict(std::move(changed));
  co_return std::move(*link);
}

std::optional<LinkKey> LinkService::key_of(const LinkName& name) const {
  return LinkKey::parse(name.domain, name.code, store_.code_scheme().format.letter_case);
}

}  // namespace linnet
