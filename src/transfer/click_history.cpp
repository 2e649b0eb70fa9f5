#include "transfer/click_history.hpp"

#include "base/text/text.hpp"
#include "clicks/store/click_store.hpp"

namespace linnet::transfer {

ClickHistory::ClickHistory(const Cursor& dump, const Calendar& calendar, Instant now)
    : log_(dump),
      calendar_(calendar),
      now_(now),
      new_run_((random_number() >> 1) | 1),
      agents_(std::make_shared<const AgentRules>(AgentRules::load())),
      enricher_({.agents = agents_, .finds_scanners = false}, batch_.labels) {
  ClickLogReader ahead = log_;
  while (const std::optional<LoggedClick> click = ahead.next()) {
    if (!time_of(*click)) continue;
    Tally& tally = tallies_[click->code];
    if (tally.count++ == 0) tally.first_row = click->id;
  }
}

std::optional<Instant> ClickHistory::time_of(const LoggedClick& click) {
  constexpr std::size_t most_agents = 100'000;
  if (bots_.size() > most_agents) bots_.clear();
  const auto [agent, is_new] = bots_.try_emplace(quick_hash(click.user_agent, new_run_));
  if (is_new) agent->second = counts_as_bot(agents_->kind_of(click.user_agent));
  const Result<Instant> time = parse_time(click.time, calendar_, [] { return DateOrder::unknown; });
  // The log's clock may be a zone's that is ahead.
  if (agent->second || !time || *time < Instant() || *time > now_ + std::chrono::days(1)) return std::nullopt;
  return std::min(*time, now_);
}

void ClickHistory::prepare(ImportedLink& link) const {
  const auto tally = tallies_.find(link.code.value_or(""));
  // A log that has more is partly that of an earlier link with the same code.
  if (tally == tallies_.end() || !link.earlier || link.earlier->clicks < tally->second.count) return;
  link.earlier = {link.earlier->clicks - tally->second.count, 0, tally->second.count, new_run_,
                  tally->second.first_row};
}

void ClickHistory::note(const ImportedLink& link, const Link& stored) {
  const auto tally = tallies_.find(link.code.value_or(""));
  const EarlierClicks& earlier = stored.options.earlier;
  if (tally != tallies_.end() && earlier.logged == tally->second.count &&
      earlier.log_start == tally->second.first_row)
    tally->second = {earlier.logged, earlier.log_start, earlier.log_run, stored.ref()};
}

std::string ClickHistory::encode(const LoggedClick& click, const LinkRef& link, Instant at) {
  enricher_.start_batch();
  const Visit visit{link, at, IpAddress::parse(click.address).value_or(IpAddress()), click.user_agent,
                    click.referrer == "direct" ? std::string_view() : click.referrer};
  SipKey key_of_day = key_;
  std::ranges::copy(digest(std::to_string(siphash(key_, day_of(at).time_since_epoch().count()))),
                    key_of_day.begin());
  batch_.clicks = {enricher_.enrich(visit, key_of_day)};
  // The link's total counts it as a person's, and the log does not say where it was sent.
  batch_.clicks.front().is_bot = false;
  batch_.clicks.front().traits[Trait::bot_kind] = {};
  batch_.clicks.front().gaps |= gap::no_campaign;
  if (click.country.size() == 2 && std::ranges::all_of(click.country, is_upper))
    batch_.clicks.front().traits[Trait::country] = batch_.labels.of(click.country);
  return batch_.encode();
}

/// Each row is a batch, with its id for a sequence, so that a later dump adds only what is new.
Future<Result<bool>> ClickHistory::fold_some(ClickStore& clicks) {
  constexpr int rows_at_once = 5000;
  std::map<std::uint64_t, Shipment> shipments;
  bool has_more = true;
  for (int i = 0; i < rows_at_once && has_more; ++i) {
    const std::optional<LoggedClick> click = log_.next();
    has_more = click.has_value();
    if (!click) continue;
    const auto tally = tallies_.find(click->code);
    const std::optional<Instant> at = time_of(*click);
    if (at && tally != tallies_.end() && tally->second.run != 0)
      shipments[tally->second.run].batches.push_back({click->id, encode(*click, tally->second.link, *at)});
  }
  for (auto& entry : shipments) {
    entry.second.run = entry.first;
    CO_TRY_ASSIGN(const std::uint64_t count, co_await clicks.fold(std::move(entry.second)));
    folded_ += count;
  }
  co_return has_more;
}

}  // namespace linnet::transfer
