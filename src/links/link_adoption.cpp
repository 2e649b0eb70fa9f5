// The part of LinkService that takes in links from elsewhere.

#include <absl/container/flat_hash_map.h>

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/alias.hpp"
#include "links/link_service.hpp"
#include "links/targets/link_cycles.hpp"

namespace linnet {
namespace {

using Outcome = Imported::Outcome;

LinkState state_for(const ImportedLink& item, const Link& link, bool is_admin) {
  const LinkState state = link.lifecycle.state;
  if (is_moderated(state)) return state;
  if (is_admin && item.status == LinkStatus::banned) return LinkState::banned;
  if (item.had_password && link.options.password_hash.empty()) return LinkState::disabled;
  if (!item.status) return state;
  switch (*item.status) {
    case LinkStatus::active:
    case LinkStatus::deleted: return LinkState::active;
    case LinkStatus::quarantined: return is_admin ? LinkState::quarantined : LinkState::disabled;
    case LinkStatus::banned:
    case LinkStatus::disabled: return LinkState::disabled;
    // Unless the file gives the reason too, nothing else would keep these shut.
    case LinkStatus::expired:
      return link.lifecycle.expires_at == Lifecycle::never ? LinkState::disabled : LinkState::active;
    case LinkStatus::scheduled:
      return link.options.starts_at == LinkOptions::always ? LinkState::disabled : LinkState::active;
    case LinkStatus::exhausted: break;
  }
  return link.lifecycle.is_exhausted ? LinkState::active : LinkState::disabled;
}

Error given_earlier(std::string_view code) {
  return make_error(ErrorCode::alias_taken, "An earlier row has the code {}, with another target.", code);
}

/// The scheme of a target that an admin vouches for, unless it is no scheme, or one that opens files or runs
/// programs.
std::optional<std::string> trusted_scheme(std::string_view target) {
  constexpr auto wrappers =
      std::to_array<std::string_view>({"filesystem", "jar", "search-ms", "shell", "view-source"});
  std::string scheme = scheme_of(target).value_or("");
  // A single letter is a Windows drive, and a name with a dot or before a number is a host and its port.
  if (scheme.size() <= 1 || contains(scheme, '.')) return std::nullopt;
  const bool has_port =
      parse_integer<std::uint16_t>(cut(target.substr(scheme.size() + 1), '/').before).has_value();
  if ((has_port && scheme != "tel" && scheme != "sms") || is_dangerous_scheme(scheme) ||
      scheme.starts_with("ms-") || std::ranges::count(wrappers, scheme) > 0)
    return std::nullopt;
  return scheme;
}

/// Clicks that came from a log stay in the click store, whatever a later file is.
EarlierClicks merged(const EarlierClicks& had, EarlierClicks given) {
  // A log that has been pruned no longer says how many of its clicks are new.
  if (had.log_run != 0 && given.log_start != had.log_start)
    given = {given.clicks + given.logged, given.bot_clicks};
  if (given.log_run == 0) {
    given.log_start = had.log_start;
    given.clicks -= std::min(given.clicks, had.logged);
    given.logged = had.logged;
  }
  if (had.log_run != 0) given.log_run = had.log_run;
  return given;
}

}  // namespace

/// One call to `adopt`.
class LinkService::Adoption {
 public:
  Adoption(LinkService& service, const ImportCall& call)
      : service_(service), call_(call), now_(service.now()), targets_(service.policy_.targets) {
    targets_.max_length = TargetPolicy::greatest_max_length;
    if (!call.origin.trusts_targets) return;
    targets_.allow_private = true;
    targets_.is_custom_domain = nullptr;
    const auto allow = [&](const std::string& scheme) {
      if (std::ranges::count(targets_.schemes, scheme) == 0) targets_.schemes.push_back(scheme);
    };
    for (const char* const scheme : {"http", "https", "ftp"}) allow(scheme);
    for (const ImportedLink& item : call.items) {
      if (const TargetUrl* const target = item.details.get(&Link::target))
        allow(trusted_scheme(trim(target->text())).value_or("http"));
    }
  }

  Future<Result<std::vector<Result<Imported>>>> run() {
    slots_.reserve(call_.items.size());
    for (const ImportedLink& item : call_.items) slots_.push_back(draft(item));
    Result<> outcome = co_await find_holders();
    if (outcome) {
      for (std::size_t i = 0; i < slots_.size(); ++i) decide(i);
      outcome = co_await refuse_others_stems();
    }
    if (outcome && call_.origin.trusts_targets) outcome = co_await refuse_cycles();
    if (outcome) outcome = co_await check();
    if (outcome && !call_.origin.is_rehearsal) outcome = co_await create();
    if (outcome && !call_.origin.is_rehearsal) outcome = co_await update();
    if (!outcome) co_return outcome.error();

    std::vector<Result<Imported>> answers;
    answers.reserve(slots_.size());
    for (Result<Slot>& slot : slots_) {
      const std::optional<std::size_t> twin = slot ? slot->twin : std::nullopt;
      if (twin && !answers[*twin]) slot = answers[*twin].error();
      if (slot) remember(slot->link);
      answers.push_back(slot ? Result<Imported>(Imported{slot->outcome, std::move(slot->link)})
                             : slot.error());
    }
    co_return answers;
  }

 private:
  struct Slot {
    const ImportedLink* item;
    CheckedDetails details;
    /// As it is to be.
    Link link;
    /// The link that has its code now, or the earlier item that is to have it.
    std::optional<Link> holder;
    std::optional<std::size_t> twin;
    Outcome outcome = Outcome::created;
    Verdict verdict;

    [[nodiscard]] bool leads_somewhere_new() const {
      return outcome != Outcome::unchanged && (!holder || holder->destinations() != link.destinations());
    }
  };

  [[nodiscard]] const CodeScheme& scheme() const { return service_.store_.code_scheme(); }
  [[nodiscard]] LinkKey key_of(const Link& link) const { return link.key(scheme().format.letter_case); }

  [[nodiscard]] Result<Link> applied(const Slot& slot, Link link) const {
    const ImportedLink& item = *slot.item;
    if (const Result<> fits = slot.details.apply_to(link); !fits) return fits.error();
    if (item.earlier) link.options.earlier = merged(link.options.earlier, *item.earlier);
    if (const std::uint64_t most = link.options.max_clicks; item.clicks_left)
      link.set_clicks_spent(std::max(link.clicks_spent, most - std::min(most, *item.clicks_left)));
    link.lifecycle.is_deleted = link.lifecycle.is_deleted || item.status == LinkStatus::deleted;
    link.lifecycle.state = under(slot.verdict, state_for(item, link, call_.caller.is_admin));
    // The end of a quarantine would open it. No password has this hash.
    if (item.had_password && link.options.password_hash.empty() &&
        link.lifecycle.state != LinkState::disabled)
      link.options.password_hash = std::string("!");
    return link;
  }

  [[nodiscard]] Code derived_code(const Link& link, bool had_password, int attempt) const {
    constexpr unsigned least_length = 7;
    const CodeFormat& format = scheme().format;
    const std::string hash =
        hmac_sha256(std::string(scheme().key.begin(), scheme().key.end()),
                    fmt::format("import {} {} {} {} {}", attempt, had_password,
                                static_cast<unsigned>(link.workspace), link.target.text(), link.title));
    const unsigned length = std::max(format.length, least_length);
    const std::string digits = format.spell(quick_hash(hash), length);
    return Code::trusted(digits.substr(digits.size() - length));
  }

  [[nodiscard]] Result<Slot> draft(const ImportedLink& item) const {
    auto details = CheckedDetails::check(
        item.details, {targets_, call_.origin.trusts_targets ? std::span<const WebUrl>() : call_.own_bases,
                       service_.policy_.cleared_link()});
    if (!details) return details.error();
    auto code = item.code
                    ? check_imported_code(*item.code, item.domain, call_.caller, scheme().format.letter_case)
                    : Code::trusted({});
    if (!code) return code.error();
    Slot slot{&item, std::move(*details),
              service_.blank_link(call_.caller, item.domain, std::move(*code), now_)};
    slot.link.created_at = item.created_at.value_or(now_);
    Result<Link> link = applied(slot, std::move(slot.link));
    if (!link) return link.error();
    slot.link = std::move(*link);
    return slot;
  }

  /// A derived code that another link has, by chance, gives way to the next.
  Future<Result<>> find_holders() {
    constexpr int most_attempts = 4;
    std::vector<Slot*> open;
    for (Result<Slot>& slot : slots_) {
      if (slot) open.push_back(&*slot);
    }
    for (int attempt = 0; attempt < most_attempts && !open.empty(); ++attempt) {
      std::vector<LinkKey> keys;
      for (Slot* const slot : open) {
        if (!slot->item->code) slot->link.code = derived_code(slot->link, slot->item->had_password, attempt);
        keys.push_back(key_of(slot->link));
      }
      auto found = co_await service_.store_.find(std::move(keys));
      if (!found) co_return found.error();
      for (std::size_t i = 0; i < open.size(); ++i) open[i]->holder = std::move((*found)[i]);
      std::erase_if(open, [](const Slot* slot) {
        return slot->item->code || !slot->holder ||
               (slot->holder->workspace == slot->link.workspace && slot->holder->target == slot->link.target);
      });
    }
    co_return Done{};
  }

  /// Whether an earlier call gave its code the same target. Nothing if none had the code.
  [[nodiscard]] std::optional<bool> compare_with_earlier(const Link& link) const {
    if (call_.earlier_codes == nullptr) return std::nullopt;
    const auto [code, target] = hashes_of(link);
    const auto earlier = call_.earlier_codes->find(code);
    return earlier == call_.earlier_codes->end() ? std::nullopt : std::optional(earlier->second == target);
  }

  void remember(const Link& link) const {
    // About 35 MB.
    constexpr std::size_t most_remembered = 1'800'000;
    if (call_.earlier_codes != nullptr && call_.earlier_codes->size() < most_remembered)
      call_.earlier_codes->insert(hashes_of(link));
  }

  [[nodiscard]] std::pair<std::uint64_t, std::uint32_t> hashes_of(const Link& link) const {
    return {quick_hash(key_of(link).code, static_cast<std::uint64_t>(link.domain)),
            static_cast<std::uint32_t>(quick_hash(link.target.text()))};
  }

  void decide(std::size_t place) {
    if (Result<Slot>& slot = slots_[place]) {
      if (const Result<> decided = decide(*slot, place); !decided) slot = decided.error();
    }
  }

  Result<> decide(Slot& slot, std::size_t place) {
    const std::string code = quote(slot.link.code.text());
    if (const auto [first, is_first] = places_.try_emplace(key_of(slot.link), place);
        !is_first && slots_[first->second]) {
      if (slots_[first->second]->link.target != slot.link.target) return given_earlier(code);
      slot.twin = first->second;
      slot.outcome = Outcome::unchanged;
      return Done{};
    }
    if (const std::optional<bool> is_alike = compare_with_earlier(slot.link)) {
      slot.outcome = Outcome::unchanged;
      if (slot.holder) slot.link = *slot.holder;
      return *is_alike ? Result<>() : given_earlier(code);
    }
    places_[key_of(slot.link)] = place;
    if (!slot.holder) return Done{};
    const Link holder = *slot.holder;
    const bool is_same = holder.target == slot.link.target;
    if (holder.workspace != call_.caller.workspace || (holder.lifecycle.is_deleted && !is_same))
      return make_error(ErrorCode::alias_taken,
                        "The code {} is taken, by a deleted link or by another workspace's.", code);
    if (!is_same && !call_.updates)
      return make_error(
          ErrorCode::alias_taken,
          "The code {} leads to {} here. To overwrite that, set \"on_conflict\" (--on-conflict) to update.",
          code, quote(holder.target.text()));
    Result<Link> after = call_.updates && !holder.lifecycle.is_deleted ? applied(slot, holder) : holder;
    if (!after) return after.error();
    slot.link = std::move(*after);
    slot.outcome = slot.link == holder ? Outcome::unchanged : Outcome::updated;
    return Done{};
  }

  /// The store would refuse them too, but a dry run never gets there, and they must not count against a
  /// quota.
  Future<Result<>> refuse_others_stems() {
    std::vector<Result<Slot>*> open;
    std::vector<ClaimKey> stems;
    for (Result<Slot>& slot : slots_) {
      if (!slot || slot->outcome != Outcome::created) continue;
      if (std::optional<LinkKey> stem = stem_of(key_of(slot->link))) {
        open.push_back(&slot);
        stems.push_back(ClaimKey::of_stem(std::move(*stem)));
      }
    }
    if (open.empty()) co_return Done{};
    const auto holders = co_await service_.store_.holders(std::move(stems), now_);
    if (!holders) co_return holders.error();
    for (std::size_t i = 0; i < open.size(); ++i) {
      Result<Slot>& slot = *open[i];
      const std::optional<NameClaim>& holder = (*holders)[i].holder;
      if (holder && !holder->admits(NameClaim::of(slot->link)))
        slot = alias_taken(slot->link.domain, slot->link.code);
    }
    co_return Done{};
  }

  /// As it will be after this call.
  Future<Result<std::optional<Link>>> coming(LinkKey key) {
    if (const auto place = places_.find(key); place != places_.end() && slots_[place->second])
      co_return slots_[place->second]->link;
    std::vector<LinkKey> keys{std::move(key)};
    auto found = co_await service_.store_.find(std::move(keys));
    if (!found) co_return found.error();
    co_return std::move(found->front());
  }

  Future<Result<>> refuse_cycles() {
    const LinkWeb web{call_.own_link, std::bind_front(&Adoption::coming, this), scheme().format.letter_case};
    for (Result<Slot>& slot : slots_) {
      if (!slot || !slot->leads_somewhere_new()) continue;
      const Result<> checked = co_await check_for_cycle(slot->link, web);
      if (!checked && checked.error().code != ErrorCode::invalid_url) co_return checked;
      if (!checked) slot = checked.error();
    }
    co_return Done{};
  }

  Future<Result<>> check() {
    std::vector<Result<Slot>*> open;
    std::vector<SafetyCheck> checks;
    for (Result<Slot>& slot : slots_) {
      if (!slot || !slot->leads_somewhere_new()) continue;
      open.push_back(&slot);
      const bool chose_code = !slot->holder && slot->item->code && slot->link.domain == default_domain;
      checks.push_back({slot->link.destinations(), chose_code ? slot->link.code.text() : ""});
    }
    Gatekeeper* const gatekeeper = service_.policy_.gatekeeper;
    if (gatekeeper == nullptr || open.empty()) co_return Done{};
    auto verdicts =
        co_await gatekeeper->check(Gatekeeper::Act::import, call_.caller, call_.origin, std::move(checks));
    if (!verdicts) co_return verdicts.error();
    for (std::size_t i = 0; i < open.size(); ++i) {
      Result<Slot>& slot = *open[i];
      if (Result<Verdict>& verdict = (*verdicts)[i]; !verdict) {
        slot = verdict.error();
      } else if (verdict->state != LinkState::active) {
        slot->verdict = std::move(*verdict);
        slot->link.lifecycle.state = LinkState::active;
        slot->link = applied(*slot, slot->link).value();
      }
    }
    co_return Done{};
  }

  Future<Result<>> create() {
    std::vector<Result<Slot>*> open;
    std::vector<Result<NewLink>> drafts;
    std::vector<std::string> reasons;
    for (Result<Slot>& slot : slots_) {
      if (!slot || slot->outcome != Outcome::created) continue;
      open.push_back(&slot);
      drafts.emplace_back(NewLink{std::move(slot->link), true});
      reasons.push_back(slot->verdict.reason);
    }
    CreateCall creation{.caller = call_.caller, .items = std::vector<CreateCall::Item>(open.size())};
    auto answers = co_await service_.store_drafts(std::move(drafts), creation, now_);
    if (!answers) co_return answers.error();
    co_await service_.report_quarantined(*answers, reasons);
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (Result<Created>& created = (*answers)[i])
        (*open[i])->link = std::move(created->link);
      else
        *open[i] = created.error();
    }
    co_return Done{};
  }

  /// Some at a time, so that they share commits and yet leave room in the store's queue.
  Future<Result<>> update() {
    constexpr std::size_t at_once = 100;
    std::vector<Future<Result<>>> edits;
    Result<> outcome;
    for (Result<Slot>& slot : slots_) {
      if (outcome && slot && slot->outcome == Outcome::updated) edits.push_back(update(&slot));
      if (edits.size() < at_once && &slot != &slots_.back()) continue;
      for (const Future<Result<>>& edit : edits) {
        const Result<> edited = co_await edit;
        if (!edited) outcome = edited;
      }
      edits.clear();
    }
    co_return outcome;
  }

  Future<Result<>> update(Result<Slot>* place) {
    Slot& slot = **place;
    LinkName name{slot.link.domain, slot.link.code.text()};
    LinkStore::Edit edit = [&](const Link& link) {
      return link.lifecycle.is_deleted ? link : applied(slot, link);
    };
    Result<Link> edited = co_await service_.change(call_.caller, std::move(name), std::move(edit));
    if (!edited && edited.error().code == ErrorCode::unavailable) co_return edited.error();
    if (edited && !slot.verdict.reason.empty())
      co_await service_.policy_.gatekeeper->note(*edited, slot.verdict.reason);
    if (edited)
      slot.link = std::move(*edited);
    else
      *place = edited.error();
    co_return Done{};
  }

  LinkService& service_;
  const ImportCall& call_;
  Instant now_;
  TargetPolicy targets_;
  std::vector<Result<Slot>> slots_;
  absl::flat_hash_map<LinkKey, std::size_t> places_;
};

Future<Result<std::vector<Result<Imported>>>> LinkService::adopt(const ImportCall& call) {
  Adoption adoption(*this, call);
  co_return co_await adoption.run();
}

}  // namespace linnet
