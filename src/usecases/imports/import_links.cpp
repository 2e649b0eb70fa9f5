#include "usecases/imports/import_links.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/alias.hpp"
#include "links/codes/stems.hpp"
#include "links/names/alias_rows.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"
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

/// One call to `take`.
class ImportLinks::Batch {
 public:
  Batch(ImportLinks& service, const CallContext& call, ImportOptions options,
        std::span<const ImportedLink> items, ImportedCodes* earlier_codes)
      : service_(service),
        call_(call),
        options_(options),
        items_(items),
        earlier_codes_(earlier_codes),
        now_(service.clock_.now()),
        targets_(service.policy_.targets) {
    targets_.max_length = TargetPolicy::greatest_max_length;
    if (!options_.trusts_targets) return;
    targets_.allow_private = true;
    targets_.is_custom_domain = nullptr;
    const auto allow = [&](const std::string& scheme) {
      if (std::ranges::count(targets_.schemes, scheme) == 0) targets_.schemes.push_back(scheme);
    };
    for (const char* const scheme : {"http", "https", "ftp"}) allow(scheme);
    for (const ImportedLink& item : items_) {
      if (const TargetUrl* const target = item.details.get(&Link::target))
        allow(trusted_scheme(trim(target->text())).value_or("http"));
    }
  }

  Future<Result<std::vector<Result<Imported>>>> run() {
    work_.reserve(items_.size());
    for (const ImportedLink& item : items_) work_.push_back(draft(item));
    CO_TRY(co_await find_holders_by_id());
    CO_TRY(co_await find_holders());
    for (std::size_t i = 0; i < work_.size(); ++i) decide(i);
    CO_TRY(co_await refuse_others_stems());
    if (options_.trusts_targets) CO_TRY(co_await refuse_cycles());
    CO_TRY(co_await check_safety());
    CO_TRY(co_await check_names());
    if (!options_.is_dry_run) {
      CO_TRY(co_await create());
      CO_TRY(co_await update());
    }

    std::vector<Result<Imported>> answers;
    answers.reserve(work_.size());
    for (Result<Item>& one : work_) {
      const std::optional<std::size_t> twin = one ? one->twin : std::nullopt;
      if (twin && !answers[*twin]) one = answers[*twin].error();
      if (one) remember(one->link);
      answers.push_back(one ? Result<Imported>(Imported{one->outcome, std::move(one->link)}) : one.error());
    }
    co_return answers;
  }

 private:
  /// One of the links, on its way through the steps of `run`.
  struct Item {
    const ImportedLink* item;
    CheckedDetails details;
    /// As it is to be.
    Link link;
    /// The link that has its code now, or the earlier item that is to have it.
    std::optional<Link> holder;
    std::optional<std::size_t> twin;
    Outcome outcome = Outcome::created;
    Verdict verdict;

    /// A row with no code means the link that has its external id.
    [[nodiscard]] bool goes_by_id() const { return !item->code && !link.external_id.empty(); }

    [[nodiscard]] Error conflict(std::string_view cause) const {
      if (goes_by_id())
        return make_error(ErrorCode::external_id_taken, "The external id {} {}", quote(link.external_id),
                          cause);
      return make_error(ErrorCode::alias_taken, "The code {} {}", quote(link.code.text()), cause);
    }
    [[nodiscard]] Error given_earlier() const {
      return conflict("is in an earlier row, with another target.");
    }

    [[nodiscard]] bool leads_somewhere_new() const {
      return outcome != Outcome::unchanged && (!holder || holder->destinations() != link.destinations());
    }
  };

  [[nodiscard]] const CodeScheme& scheme() const { return service_.links_.code_scheme(); }
  [[nodiscard]] LinkKey key_of(const Link& link) const { return link.key(scheme().format.letter_case); }

  [[nodiscard]] Result<Link> applied(const Item& one, Link link) const {
    const ImportedLink& item = *one.item;
    TRY(one.details.apply_to(link));
    if (item.earlier) link.options.earlier = merged(link.options.earlier, *item.earlier);
    if (const std::uint64_t most = link.options.max_clicks; item.clicks_left)
      link.set_clicks_spent(std::max(link.clicks_spent, most - std::min(most, *item.clicks_left)));
    link.lifecycle.is_deleted = link.lifecycle.is_deleted || item.status == LinkStatus::deleted;
    link.lifecycle.state = under(one.verdict, state_for(item, link, call_.caller.is_admin));
    // The end of a quarantine would open it. No password has this hash.
    if (item.had_password && link.options.password_hash.empty() &&
        link.lifecycle.state != LinkState::disabled)
      link.options.password_hash = std::string("!");
    return link;
  }

  [[nodiscard]] Code derived_code(const Link& link, bool had_password, int attempt) const {
    constexpr unsigned least_length = 7;
    const CodeFormat& format = scheme().format;
    std::string row = fmt::format("import {} {} {} {} {}", attempt, had_password,
                                  static_cast<unsigned>(link.workspace), link.target.text(), link.title);
    if (!link.external_id.empty() || !link.aliases.empty())
      row += fmt::format("\n{}\n{}", link.external_id, fmt::join(link.aliases, "\n"));
    const std::string hash = hmac_sha256(std::string(scheme().key.begin(), scheme().key.end()), row);
    const unsigned length = std::max(format.length, least_length);
    const std::string digits = format.spell(quick_hash(hash), length);
    return Code::trusted(digits.substr(digits.size() - length));
  }

  [[nodiscard]] Result<Item> draft(const ImportedLink& item) const {
    TRY(call_.may_create_on(item.domain, item.code.has_value()));
    TRY_ASSIGN(auto details, CheckedDetails::check(
                                 LinkDetails(item.details),
                                 {targets_, options_.trusts_targets ? std::span<const WebUrl>() : call_.bases,
                                  service_.policy_.cleared_link()}));
    TRY_ASSIGN(auto code, item.code ? check_imported_code(*item.code, item.domain, call_.caller,
                                                          scheme().format.letter_case)
                                    : Code::trusted({}));
    Item one{&item, std::move(details),
             blank_link(service_.policy_, call_.caller, item.domain, std::move(code), now_)};
    one.link.created_at = item.created_at.value_or(now_);
    TRY_ASSIGN(Link link, applied(one, std::move(one.link)));
    one.link = std::move(link);
    return one;
  }

  Future<Result<>> find_holders_by_id() {
    std::vector<Item*> open;
    std::vector<const Link*> links;
    for (Result<Item>& one : work_) {
      if (!one || !one->goes_by_id()) continue;
      open.push_back(&*one);
      links.push_back(&one->link);
    }
    CO_TRY_ASSIGN(Links found, co_await service_.names_.holders_of_external_ids(links));
    for (std::size_t i = 0; i < open.size(); ++i) {
      std::optional<Link>& holder = found[i];
      if (!holder || !call_.may_create_on(holder->domain, /*chooses_code=*/false)) continue;
      open[i]->link.domain = holder->domain;
      open[i]->link.code = holder->code;
      open[i]->holder = std::move(holder);
    }
    co_return Done{};
  }

  /// A derived code that another link has, by chance, gives way to the next.
  Future<Result<>> find_holders() {
    constexpr int most_attempts = 4;
    std::vector<Item*> open;
    for (Result<Item>& one : work_) {
      if (one && !one->holder) open.push_back(&*one);
    }
    for (int attempt = 0; attempt < most_attempts && !open.empty(); ++attempt) {
      std::vector<LinkKey> keys;
      for (Item* const one : open) {
        if (!one->item->code) one->link.code = derived_code(one->link, one->item->had_password, attempt);
        keys.push_back(key_of(one->link));
      }
      CO_TRY_ASSIGN(auto found, co_await service_.links_.find(std::move(keys)));
      for (std::size_t i = 0; i < open.size(); ++i) open[i]->holder = std::move(found[i]);
      std::erase_if(open, [](const Item* one) {
        return one->item->code || !one->holder ||
               (one->holder->workspace == one->link.workspace && one->holder->target == one->link.target &&
                !one->goes_by_id());
      });
    }
    co_return Done{};
  }

  /// Whether an earlier call gave its code the same target. Nothing if none had the code.
  [[nodiscard]] std::optional<bool> compare_with_earlier(const Link& link) const {
    if (earlier_codes_ == nullptr) return std::nullopt;
    const auto [code, target] = hashes_of(link);
    const auto earlier = earlier_codes_->find(code);
    return earlier == earlier_codes_->end() ? std::nullopt : std::optional(earlier->second == target);
  }

  void remember(const Link& link) const {
    // About 35 MB.
    constexpr std::size_t most_remembered = 1'800'000;
    if (earlier_codes_ != nullptr && earlier_codes_->size() < most_remembered)
      earlier_codes_->insert(hashes_of(link));
  }

  [[nodiscard]] std::pair<std::uint64_t, std::uint32_t> hashes_of(const Link& link) const {
    return {quick_hash(key_of(link).code, static_cast<std::uint64_t>(link.domain)),
            static_cast<std::uint32_t>(quick_hash(link.target.text()))};
  }

  void decide(std::size_t place) {
    if (Result<Item>& one = work_[place]) {
      if (const Result<> decided = decide(*one, place); !decided) one = decided.error();
    }
  }

  Result<> decide(Item& one, std::size_t place) {
    if (const auto [first, is_first] = places_.try_emplace(key_of(one.link), place);
        !is_first && work_[first->second]) {
      if (work_[first->second]->link.target != one.link.target) return one.given_earlier();
      one.twin = first->second;
      one.outcome = Outcome::unchanged;
      return Done{};
    }
    if (const std::optional<bool> is_alike = compare_with_earlier(one.link)) {
      if (!*is_alike) return one.given_earlier();
      one.outcome = Outcome::unchanged;
      if (one.holder) one.link = *one.holder;
      return Done{};
    }
    places_[key_of(one.link)] = place;
    if (!one.holder) return Done{};
    const Link holder = *one.holder;
    if (holder.is_alias()) return alias_taken(holder.domain, one.link.code);
    const bool is_same = holder.target == one.link.target;
    if (holder.workspace != call_.caller.workspace || (holder.lifecycle.is_deleted && !is_same))
      return one.conflict(one.goes_by_id() ? "belongs to a deleted link."
                                           : "is taken, by a deleted link or by another workspace's.");
    if (!is_same && !options_.updates)
      return one.conflict(
          fmt::format(R"(leads to {} here. To overwrite that, set "on_conflict" (--on-conflict) to update.)",
                      quote(holder.target.text())));
    TRY_ASSIGN(Link after, options_.updates && !holder.lifecycle.is_deleted ? applied(one, holder) : holder);
    one.link = std::move(after);
    one.outcome = one.link == holder ? Outcome::unchanged : Outcome::updated;
    return Done{};
  }

  /// The store would refuse them too, but a dry run never gets there, and they must not count against a
  /// quota.
  Future<Result<>> refuse_others_stems() {
    std::vector<Result<Item>*> open;
    std::vector<ClaimKey> stems;
    for (Result<Item>& one : work_) {
      if (!one || one->outcome != Outcome::created) continue;
      if (std::optional<LinkKey> stem = stem_of(key_of(one->link))) {
        open.push_back(&one);
        stems.push_back(ClaimKey::of_stem(std::move(*stem)));
      }
    }
    if (open.empty()) co_return Done{};
    CO_TRY_ASSIGN(const auto holders, co_await service_.claims_.holders(std::move(stems), now_));
    for (std::size_t i = 0; i < open.size(); ++i) {
      Result<Item>& one = *open[i];
      const std::optional<NameClaim>& holder = holders[i].holder;
      if (holder && !holder->admits(NameClaim::of(one->link)))
        one = alias_taken(one->link.domain, one->link.code);
    }
    co_return Done{};
  }

  /// As it will be after this call.
  Future<Result<std::optional<Link>>> coming(LinkKey key) {
    if (const auto place = places_.find(key); place != places_.end() && work_[place->second])
      co_return work_[place->second]->link;
    std::vector<LinkKey> keys{std::move(key)};
    CO_TRY_ASSIGN(auto found,
                  co_await follow_aliases(service_.links_, service_.links_.find(std::move(keys))));
    co_return std::move(found.front());
  }

  Future<Result<>> refuse_cycles() {
    const LinkWeb web{std::bind_front(own_link, std::cref(call_)), std::bind_front(&Batch::coming, this),
                      scheme().format.letter_case};
    for (Result<Item>& one : work_) {
      if (!one || !one->leads_somewhere_new()) continue;
      const Result<> checked = co_await check_for_cycle(one->link, web);
      if (!checked && checked.error().code != ErrorCode::invalid_url) co_return checked;
      if (!checked) one = checked.error();
    }
    co_return Done{};
  }

  Future<Result<>> check_safety() {
    std::vector<Result<Item>*> open;
    std::vector<SafetyCheck> checks;
    for (Result<Item>& one : work_) {
      if (!one || !one->leads_somewhere_new()) continue;
      open.push_back(&one);
      const bool chose_code = !one->holder && one->item->code && one->link.domain == default_domain;
      checks.push_back({one->link.destinations(), chose_code ? one->link.code.text() : ""});
    }
    if (open.empty()) co_return Done{};
    Origin origin{.address = call_.client.address,
                  .is_rehearsal = options_.is_dry_run,
                  .trusts_targets = options_.trusts_targets};
    CO_TRY_ASSIGN(auto verdicts, co_await service_.safety_.check(Act::import, call_.caller, std::move(origin),
                                                                 std::move(checks)));
    for (std::size_t i = 0; i < open.size(); ++i) {
      Result<Item>& one = *open[i];
      if (Result<Verdict>& verdict = verdicts[i]; !verdict) {
        one = verdict.error();
      } else if (verdict->state != LinkState::active) {
        one->verdict = std::move(*verdict);
        one->link.lifecycle.state = LinkState::active;
        one->link = applied(*one, one->link).value();
      }
    }
    co_return Done{};
  }

  /// An update's names are vetted as it is written, and the store refuses an external id that is taken. A dry
  /// run gets to neither.
  Future<Result<>> check_names() {
    const Link unnamed;
    std::vector<Result<Item>*> open;
    std::vector<const Link*> links;
    std::vector<NewAliases> aliases;
    for (Result<Item>& one : work_) {
      if (!one || one->outcome == Outcome::unchanged ||
          (one->outcome == Outcome::updated && !options_.is_dry_run))
        continue;
      open.push_back(&one);
      links.push_back(&one->link);
      aliases.push_back(NewAliases::between(one->holder.value_or(unnamed), one->link));
    }
    CO_TRY_ASSIGN(const NameOutcomes vetted,
                  co_await service_.names_.vet(call_, aliases, Act::import, options_.is_dry_run));
    Result<NameOutcomes> tried = NameOutcomes(open.size());
    if (options_.is_dry_run) tried = co_await service_.names_.try_external_ids(links);
    CO_TRY(tried);
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (const Result<>& outcome = vetted[i] ? (*tried)[i] : vetted[i]; !outcome) *open[i] = outcome.error();
    }
    co_return Done{};
  }

  Future<Result<>> create() {
    std::vector<Result<Item>*> open;
    std::vector<Result<NewLink>> drafts;
    std::vector<std::string> reasons;
    for (Result<Item>& one : work_) {
      if (!one || one->outcome != Outcome::created) continue;
      open.push_back(&one);
      drafts.emplace_back(NewLink{std::move(one->link), true});
      reasons.push_back(one->verdict.reason);
    }
    Drafts all{.caller = call_.caller.id, .now = now_, .items = std::move(drafts)};
    CO_TRY_ASSIGN(auto answers, co_await service_.storing_.store(call_, std::move(all), std::move(reasons)));
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (Result<Created>& created = answers[i])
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
    for (Result<Item>& one : work_) {
      if (outcome && one && one->outcome == Outcome::updated) edits.push_back(update(&one));
      if (edits.size() < at_once && &one != &work_.back()) continue;
      for (const Future<Result<>>& edit : edits) {
        const Result<> edited = co_await edit;
        if (!edited) outcome = edited;
      }
      edits.clear();
    }
    co_return outcome;
  }

  Future<Result<>> update(Result<Item>* place) {
    Item& one = **place;
    LinkName name{one.link.domain, one.link.code.text()};
    LinkEditor::Edit edit = [&](const Link& link) {
      return link.lifecycle.is_deleted ? link : applied(one, link);
    };
    Result<Link> edited =
        co_await service_.names_.change(call_, std::move(name), std::move(edit), Act::import);
    if (!edited && edited.error().code == ErrorCode::unavailable) co_return edited.error();
    if (edited && !one.verdict.reason.empty()) co_await service_.safety_.note(*edited, one.verdict.reason);
    if (edited)
      one.link = std::move(*edited);
    else
      *place = edited.error();
    co_return Done{};
  }

  ImportLinks& service_;
  const CallContext& call_;
  ImportOptions options_;
  std::span<const ImportedLink> items_;
  ImportedCodes* earlier_codes_;
  Instant now_;
  TargetPolicy targets_;
  std::vector<Result<Item>> work_;
  absl::flat_hash_map<LinkKey, std::size_t> places_;
};

std::optional<LinkName> own_link(const CallContext& call, const WebUrl& url) {
  if (const Domain* const domain =
          call.directory->domain_serving(url.host.without_final_dots(), call.bases.front().host.text())) {
    if (auto code = url.path_below(url.root())) return LinkName{domain->domain_id(), std::move(*code)};
  }
  for (const WebUrl& base : call.bases) {
    if (auto code = url.path_below(base)) return LinkName{default_domain, std::move(*code)};
  }
  return std::nullopt;
}

Result<> ImportLinks::admit(const CallContext& call, const ImportOptions& options) {
  TRY(call.require(Right::edit));
  if (options.trusts_targets && !call.caller.is_admin)
    return forbidden("Only an admin can set \"trust_targets\".");
  return Done{};
}

Future<Result<std::vector<Result<Imported>>>> ImportLinks::take(const CallContext& call,
                                                                ImportOptions options,
                                                                std::span<const ImportedLink> items,
                                                                ImportedCodes* earlier_codes) {
  CO_TRY(admit(call, options));
  Batch batch(*this, call, options, items, earlier_codes);
  co_return co_await batch.run();
}

}  // namespace linnet
