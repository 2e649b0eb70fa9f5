#include "links/link_service.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/time_text.hpp"
#include "base/unicode.hpp"
#include "links/reserved_codes.hpp"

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

Error alias_taken(const Code& alias) {
  return make_error(ErrorCode::alias_taken,
                    "The alias {} is taken, by a link or by a deleted one. Choose another.",
                    quote(alias.text()));
}

Result<Code> check_alias(std::string_view text, DomainId domain, const Caller& caller) {
  const bool is_default = domain == default_domain;
  if (is_utf8(text) && (is_default ? is_route : is_route_everywhere)(fold_case(text))) {
    return make_error(ErrorCode::reserved_alias,
                      "{} is one of this service's own paths. Choose another alias.", quote(text));
  }
  auto alias = Code::from_alias(text);
  if (alias && is_default && !caller.is_admin && is_reserved_word(alias->text())) {
    return make_error(ErrorCode::reserved_alias, "The alias {} is reserved. Choose another, or ask an admin.",
                      quote(text));
  }
  return alias;
}

bool is_new(const std::optional<Created>& outcome) {
  return outcome && !outcome->was_reused && !outcome->is_replay;
}

void write_through(const std::vector<std::optional<Created>>& outcomes, const SharedCache::Fill& fill) {
  if (!fill) return;
  std::vector<Link> links;
  for (const std::optional<Created>& outcome : outcomes) {
    if (outcome && is_new(outcome)) links.push_back(outcome->link);
  }
  fill(std::move(links));
}

bool is_moderated(LinkState state) { return state == LinkState::quarantined || state == LinkState::banned; }

}  // namespace

LinkService::LinkService(LinkStore& store, LinkPolicy policy, LinkCaches caches, Passwords& passwords,
                         const Clock& clock, Metrics& metrics)
    : store_(store),
      policy_(std::move(policy)),
      caches_(std::move(caches)),
      passwords_(passwords),
      clock_(clock),
      generator_(store),
      created_(metrics.counter("linnet_links_created_total", "Links created.")),
      archived_(metrics.counter("linnet_links_archived_total", "Expired links moved into the archive.")) {}

Future<Result<std::vector<Result<Created>>>> LinkService::create(CreateCall call) {
  const Result<> hashed = co_await hash_passwords(call);
  if (!hashed) co_return hashed.error();
  const Instant now = clock_.now();
  std::vector<Result<Created>> answers;
  std::vector<CreateItem> pending;
  for (CreateCall::Item& item : call.items) {
    Result<NewLink> drafted = item.request ? draft(*item.request, call, now) : item.request.error();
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
    answers.emplace_back(drafted->has_alias ? alias_taken(drafted->link.code)
                                            : Error{ErrorCode::internal, {}});
    pending.back().new_link = std::move(*drafted);
  }

  while (!pending.empty()) {
    const Result<> assigned = co_await assign_codes(pending, now);
    if (!assigned) co_return assigned.error();
    CreateBatch batch{call.caller.id, call.idempotency_key, now, pending};
    const SharedCache::Fill fill =
        caches_.shared != nullptr ? caches_.shared->start_fill(SharedCache::newest) : nullptr;
    auto outcomes = co_await store_.create(std::move(batch));
    if (!outcomes) co_return outcomes.error();

    created_.add(std::ranges::count_if(*outcomes, is_new));
    write_through(*outcomes, fill);
    co_await announce(*outcomes);

    // A generated code can equal an alias. Such an item goes round again, with the next id.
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
  co_return answers;
}

/// A visit that falls back on a shorter code waits for no news. So this node must hear at once of a code that
/// hides one.
Future<Done> LinkService::announce(const std::vector<std::optional<Created>>& outcomes) const {
  for (const std::optional<Created>& outcome : outcomes) {
    if (!outcome || !contains(outcome->link.code.text(), '/')) continue;
    const Link& link = outcome->link;
    Change created{LinkKey::of(link.domain, link.code, store_.code_scheme().format.letter_case),
                   link.version};
    co_await caches_.evict(std::move(created));
  }
  co_return Done{};
}

Result<NewLink> LinkService::draft(const LinkRequest& request, const CreateCall& call, Instant now) const {
  if (!request.details.target)
    return invalid("\"long_url\" is missing. Give the URL that the link leads to.");
  const auto details = CheckedDetails::check(request.details, policy_.targets, call.own_bases);
  if (!details) return details.error();
  auto code = request.alias ? check_alias(*request.alias, request.domain, call.caller) : Code::trusted({});
  if (!code) return code.error();

  Link link{.domain = request.domain,
            .workspace = call.caller.workspace,
            .creator = call.caller.id,
            .code = std::move(*code),
            .target = TargetUrl::trusted({}),
            .redirect_type = policy_.default_redirect_type,
            .created_at = now,
            .updated_at = now,
            .options = {.forward_query = policy_.forwards_query}};
  if (const auto applied = details->apply_to(link); !applied) return applied.error();
  if (link.lifecycle.expires_at <= now) {
    return invalid("\"expires_at\" is in the past ({}), so the link would never work.",
                   format_rfc3339(link.lifecycle.expires_at));
  }
  return NewLink{std::move(link), request.alias.has_value(),
                 request.reuse_existing && call.caller.may(Right::known),
                 request.details.redirect_type.has_value(), !call.caller.may(Right::read)};
}

Future<Result<>> LinkService::hash_password(LinkDetails& details) {
  std::string password = details.password.value_or("");
  if (password.empty()) co_return Done{};
  auto hash = co_await passwords_.hash(std::move(password));
  if (!hash) co_return hash.error();
  details.password = std::move(*hash);
  co_return Done{};
}

Future<Result<>> LinkService::hash_passwords(CreateCall& call) {
  for (CreateCall::Item& item : call.items) {
    if (!item.request || !item.request->details.password) continue;
    const Result<> hashed = co_await hash_password(item.request->details);
    if (hashed) continue;
    if (hashed.error().code == ErrorCode::unavailable) co_return hashed;
    item.request = hashed.error();
  }
  co_return Done{};
}

Future<Result<>> LinkService::assign_codes(std::vector<CreateItem>& items, Instant now) {
  std::vector<NewLink*> needy;
  for (CreateItem& item : items) {
    if (item.new_link) needy.push_back(&*item.new_link);
  }
  while (!needy.empty()) {
    const auto ids = co_await generator_.take_ids(needy.size());
    if (!ids) co_return ids.error();
    for (std::size_t i = 0; i < needy.size(); ++i) {
      Link& link = needy[i]->link;
      link.id = (*ids)[i];
      if (needy[i]->has_alias) continue;
      auto code = generator_.code_for(link.id, now);
      if (!code) co_return code.error();
      link.code = std::move(*code);
    }
    std::erase_if(
        needy, [](const NewLink* one) { return one->has_alias || !is_reserved_word(one->link.code.text()); });
  }
  co_return Done{};
}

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
  return store_.list(std::move(query));
}

Future<Result<Link>> LinkService::edit(LinkName name, EditCall call) {
  const Result<> hashed = co_await hash_password(call.details);
  if (!hashed) co_return hashed.error();
  const auto details = CheckedDetails::check(std::move(call.details), policy_.targets, call.own_bases);
  if (!details) co_return details.error();
  LinkStore::Edit apply = [&](Link link) -> Result<Link> {
    if (link.lifecycle.is_deleted) return gone(link);
    const LinkState state = call.state.value_or(link.lifecycle.state);
    if (state != link.lifecycle.state && !call.caller.is_admin &&
        (is_moderated(state) || is_moderated(link.lifecycle.state)))
      return forbidden("Only an admin can set or lift a quarantine or a ban.");
    link.lifecycle.state = state;
    if (const auto applied = details->apply_to(link); !applied) return applied.error();
    return link;
  };
  co_return co_await change(call.caller, std::move(name), std::move(apply));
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

Future<Result<LinkStatus>> LinkService::spend_click(LinkName name) {
  const Instant now = clock_.now();
  Change changed{key_of(name).value_or(LinkKey{})};
  const auto outcome = co_await store_.spend_click(changed.key, now);
  if (!outcome) co_return outcome.error();
  const std::optional<Spending>& spending = *outcome;
  if (!spending) co_return not_found(name.code);
  const LinkStatus status = spending->link.status_at(now);
  const bool is_granted = spending->is_granted;
  changed.version = spending->link.version;
  if (status != LinkStatus::active) co_await caches_.evict(std::move(changed));
  co_return is_granted ? LinkStatus::active : status;
}

Future<Result<bool>> LinkService::archive_some() {
  const Result<std::size_t> count = co_await store_.archive(clock_.now() - policy_.archive_after);
  if (!count) co_return count.error();
  archived_.add(static_cast<std::int64_t>(*count));
  co_return *count > 0;
}

Future<Result<std::vector<LinkId>>> LinkService::erase_all(Caller caller, ErasureQuery query) {
  std::vector<LinkId> ids;
  for (bool has_more = true; has_more;) {
    const Actor actor{caller.id, clock_.now()};
    const Result<ErasureStep> step = co_await store_.erase(query, actor);
    if (!step) co_return step.error();
    for (const Link& link : step->links) {
      ids.push_back(link.id);
      Change changed{LinkKey::of(link.domain, link.code, store_.code_scheme().format.letter_case),
                     link.version};
      co_await caches_.evict(std::move(changed));
    }
    has_more = step->past.has_value();
    query.past = step->past.value_or(LinkId{});
  }
  co_return ids;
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
  auto stored = co_await store_.edit(*key, actor, std::move(guarded));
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
