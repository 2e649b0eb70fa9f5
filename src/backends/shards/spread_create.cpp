// Creating links when no one database holds everything.
//
// No transaction spans two shards, so a create goes in steps, each of which is safe to repeat:
// 1. Under an idempotency key, the links that are proposed are claimed on the key's shard. A repeat finds
// those claims.
// 2. A name that extends its stem claims that stem on the stem's shard. Such a claim stays, even if its link
// is never made.
// 3. A link with an external id claims that on the id's shard, and gives it up if its code is taken.
// 4. Each link is placed on its own shard. If its code turns out to be taken, its claim of step 1 is given
// up. Whoever finds a claim of step 1 makes sure of its link before relying on it. So a call that was cut
// short is finished by its repeat.
#include "backends/shards/spread_create.hpp"

#include <set>

#include "backends/shards/claims.hpp"
#include "base/crypto/crypto.hpp"
#include "links/codes/stems.hpp"
#include "links/names/external_ids.hpp"

namespace linnet::postgres {
namespace {

enum class Placing : std::uint8_t { refused, made, there_already };

LinkKey key_in(const Shard& shard, const Link& link) {
  return link.key(shard.code_scheme().format.letter_case);
}

/// Each link goes on its shard, unless its code or its stem is another's. One whose name extends its stem has
/// claimed that already.
Future<Result<std::vector<Placing>>> place_on(Shard& shard, std::vector<Link> links) {
  auto batch = std::make_shared<CreateBatch>();
  for (const Link& link : links) batch->items.push_back({.new_link = NewLink{link}});
  const auto outcomes = co_await shard.create(std::move(batch), sql::Claiming::done_before);
  shard.note_create(!outcomes && outcomes.error().code == ErrorCode::unavailable &&
                    !is_misrouted(outcomes.error()));
  CO_TRY(outcomes);

  std::vector<LinkKey> taken;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (!(*outcomes)[i]) taken.push_back(key_in(shard, links[i]));
  }
  Result<Links> takers;
  if (!taken.empty()) takers = co_await shard.find(std::move(taken));
  CO_TRY(takers);
  std::vector<Placing> placings(links.size(), Placing::made);
  for (std::size_t i = 0, next = 0; i < links.size(); ++i) {
    if ((*outcomes)[i]) continue;
    const std::optional<Link>& taker = (*takers)[next++];
    placings[i] = taker && taker->id == links[i].id ? Placing::there_already : Placing::refused;
  }
  co_return placings;
}

/// A password's hash is salted, so no link is like one that has it.
bool asks_for_reuse(const NewLink& wanted) {
  return wanted.reuse_existing && wanted.link.options.password_hash.empty();
}

/// One call. Plain items go first, so that those that ask for reuse can find them.
class SpreadCreate {
 public:
  SpreadCreate(ShardSet& shards, CreateBatch batch)
      : shards_(shards), batch_(std::move(batch)), outcomes_(batch_.items.size()) {}

  Future<Result<Outcomes>> run() {
    Outcomes proposals(outcomes_.size());
    for (std::size_t i = 0; i < proposals.size(); ++i) {
      const std::optional<NewLink>& wanted = batch_.items[i].new_link;
      if (wanted && !asks_for_reuse(*wanted) && !should_go_elsewhere(*wanted))
        proposals[i] = Created{wanted->link};
    }
    Result<> done = co_await settle(std::move(proposals));
    if (done) done = co_await reuse_the_rest();
    CO_TRY(done);
    co_return std::move(outcomes_);
  }

 private:
  [[nodiscard]] bool has_key() const { return !batch_.idempotency_key.empty(); }

  [[nodiscard]] Slot slot_for(const Link& link) const { return slot_of(key_in(shards_.at_home(), link)); }

  [[nodiscard]] bool has_sound_shard() const {
    return std::ranges::any_of(shards_.map()->holders(), [&](ShardNumber number) {
      const Shard* const shard = shards_.at(number);
      return shard != nullptr && !shard->has_failed();
    });
  }

  using ShardState = bool (Shard::*)() const;

  /// Whether a generated code's shard is unfit while another is sound. The item then gets no link, and the
  /// use case tries it again with the next code.
  [[nodiscard]] bool should_go_elsewhere(const NewLink& wanted,
                                         ShardState is_unfit = &Shard::is_resting) const {
    const Shard* const shard = shards_.at((*shards_.map())[slot_for(wanted.link)]);
    return !wanted.has_alias && shard != nullptr && (shard->*is_unfit)() && has_sound_shard();
  }

  Future<std::vector<Result<Placing>>> place(std::vector<Link> links) {
    std::vector<std::size_t> longer;
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < links.size(); ++i)
      (extends_its_stem(key_in(shards_.at_home(), links[i])) ? longer : open).push_back(i);
    std::vector<Result<Placing>> placings(links.size(), Placing::refused);

    std::vector<ClaimRequest> requests;
    requests.reserve(longer.size());
    for (const std::size_t i : longer) {
      const LinkKey stem = stem_of(key_in(shards_.at_home(), links[i])).value_or(LinkKey());
      requests.push_back({ClaimKey::of_stem(stem), NameClaim::of(links[i])});
    }
    const std::vector<Result<ClaimOutcome>> stems =
        co_await claim_across(shards_, std::move(requests), batch_.now);
    for (std::size_t i = 0; i < longer.size(); ++i) {
      if (!stems[i]) {
        placings[longer[i]] = stems[i].error();
      } else if (stems[i]->holder.value_or(NameClaim()).admits(NameClaim::of(links[longer[i]]))) {
        open.push_back(longer[i]);
      }
    }
    std::ranges::sort(open);
    std::vector<Result<Placing>> placed = co_await place_with_external_ids(items_at(links, open));
    for (std::size_t i = 0; i < open.size(); ++i) placings[open[i]] = std::move(placed[i]);
    co_return placings;
  }

  Future<std::vector<Result<Placing>>> place_with_external_ids(std::vector<Link> links) {
    std::vector<ClaimRequest> requests;
    for (const Link& link : links) {
      if (!link.external_id.empty()) requests.push_back(external_id_request(link, 0, batch_.now));
    }
    if (requests.empty()) co_return co_await place_on_holders(std::move(links));
    const std::vector<Result<ClaimOutcome>> claims = co_await claim_across(shards_, requests, batch_.now);

    std::vector<Result<Placing>> placings(links.size(), Placing::refused);
    std::vector<std::size_t> open;
    std::map<std::size_t, ClaimRequest> releases;
    for (std::size_t i = 0, next = 0; i < links.size(); ++i) {
      if (links[i].external_id.empty()) {
        open.push_back(i);
        continue;
      }
      const ClaimKey& key = requests[next].key;
      const Result<ClaimOutcome>& outcome = claims[next++];
      const NameClaim holder = outcome.value_or(ClaimOutcome()).holder.value_or(NameClaim());
      if (!outcome) {
        placings[i] = outcome.error();
      } else if (holder.link == links[i].id) {
        open.push_back(i);
        releases[i] = {.key = key, .fingerprint = holder.fingerprint, .replaces = holder.link};
      } else {
        // A repeat's link may have been made, and have lost the id since.
        const Result<bool> was_made = co_await exists(links[i]);
        placings[i] = was_made ? Result<Placing>(*was_made ? Placing::there_already : Placing::refused)
                               : was_made.error();
      }
    }

    std::vector<Result<Placing>> placed = co_await place_on_holders(items_at(links, open));
    std::vector<ClaimRequest> unused;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (placed[i] == Placing::refused && releases.contains(open[i])) unused.push_back(releases.at(open[i]));
      placings[open[i]] = std::move(placed[i]);
    }
    // One that cannot be given up goes stale.
    co_await claim_across(shards_, std::move(unused), batch_.now);
    co_return placings;
  }

  Future<std::vector<Result<Placing>>> place_on_holders(std::vector<Link> links) {
    std::vector<Slot> slots;
    slots.reserve(links.size());
    for (const Link& link : links) slots.push_back(slot_for(link));
    return shards_.on_holders_of<Placing>(
        std::move(slots), [links = std::move(links)](Shard& shard, const std::vector<std::size_t>& places) {
          return place_on(shard, items_at(links, places));
        });
  }

  Future<Result<Placing>> place(const Link& link) {
    std::vector<Link> one{link};
    auto placings = co_await place(std::move(one));
    co_return std::move(placings.front());
  }

  Future<Result<bool>> exists(const Link& link) {
    const ShardSet::Work<Links> ask = [&](Shard& shard) { return shard.find({key_in(shard, link)}); };
    CO_TRY_ASSIGN(const Links found, co_await shards_.on_holder(slot_for(link), ask));
    const std::optional<Link>& holder = found.front();
    co_return holder && holder->id == link.id;
  }

  Future<Result<ClaimOutcomes>> claim(std::vector<ClaimRequest> requests) {
    co_return all_of(co_await claim_across(shards_, std::move(requests), batch_.now));
  }

  /// Records each proposal whose item has no claim under the idempotency key yet. Gives what each item's
  /// claim stands for.
  Future<Result<Outcomes>> claim_under_key(Outcomes proposals) {
    std::vector<ClaimRequest> requests;
    requests.reserve(proposals.size());
    for (std::size_t i = 0; i < proposals.size(); ++i) {
      ClaimRequest& request = requests.emplace_back(sql::request_for(batch_, batch_.items[i]));
      if (const std::optional<Created>& proposal = proposals[i])
        request.proposal = sql::answer_claim(*proposal, request.fingerprint, batch_.now);
    }
    CO_TRY_ASSIGN(const ClaimOutcomes claims, co_await claim(std::move(requests)));
    for (std::size_t i = 0; i < claims.size(); ++i) {
      const std::optional<NameClaim>& holder = claims[i].holder;
      if (holder && !claims[i].is_granted) proposals[i].emplace(sql::answer_in(*holder)).is_replay = true;
    }
    co_return proposals;
  }

  /// Gives up the claim of an item whose link was not made.
  [[nodiscard]] ClaimRequest release_of(std::size_t item, LinkId link) const {
    return {.key = sql::request_for(batch_, batch_.items[item]).key, .replaces = link};
  }

  /// Gives the items that have no outcome yet what their key stands for, or else their proposals.
  Future<Result<>> settle(Outcomes proposals) {
    Result<Outcomes> claims = std::move(proposals);
    if (has_key()) claims = co_await claim_under_key(std::move(*claims));
    CO_TRY(claims);

    std::vector<std::size_t> places;
    std::vector<Link> links;
    std::vector<ClaimRequest> refused;
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      std::optional<Created>& claimed = (*claims)[i];
      if (outcomes_[i] || !claimed) continue;
      const Link link = claimed->link;
      const bool is_there = claimed->was_reused || placed_.contains(link.id);
      outcomes_[i] = std::move(claimed);
      if (is_there) continue;
      if (batch_.items[i].new_link) {
        places.push_back(i);
        links.push_back(link);
        continue;
      }
      // It would be refused now, so it stands only if it was made back then.
      CO_TRY_ASSIGN(const bool was_made, co_await exists(link));
      if (was_made) continue;
      outcomes_[i].reset();
      refused.push_back(release_of(i, link.id));
    }

    const std::vector<Result<Placing>> placings = co_await place(links);
    for (std::size_t i = 0; i < placings.size(); ++i) {
      if (!placings[i] && !may_go_elsewhere(batch_.items[places[i]])) co_return placings[i].error();
      const Placing placing = placings[i].value_or(Placing::refused);
      std::optional<Created>& outcome = outcomes_[places[i]];
      if (outcome) outcome->is_replay = placing == Placing::there_already;
      if (placing != Placing::refused) continue;
      outcome.reset();
      refused.push_back(release_of(places[i], links[i].id));
    }
    if (has_key() && !refused.empty()) CO_TRY(co_await claim(std::move(refused)));
    co_return Done{};
  }

  /// Whether an item whose shard has just failed may be tried again with another code. The link may have been
  /// made there all the same, so this is only for callers who were not promised just one link.
  [[nodiscard]] bool may_go_elsewhere(const CreateItem& item) const {
    if (has_key() || !item.new_link || item.new_link->reuse_existing ||
        !item.new_link->link.external_id.empty())
      return false;
    // The second for which a failed shard is passed over may be over by now, so this asks only whether it
    // failed.
    return should_go_elsewhere(*item.new_link, &Shard::has_failed);
  }

  Future<Result<>> reuse_the_rest() {
    std::map<std::string, std::vector<std::size_t>> by_target;
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      const std::optional<NewLink>& wanted = batch_.items[i].new_link;
      if (outcomes_[i] || !wanted || !asks_for_reuse(*wanted)) continue;
      const Link& link = wanted->link;
      by_target[digest(fmt::format("{} {} {}", static_cast<unsigned>(link.workspace),
                                   static_cast<unsigned>(link.domain), link.target.text()))]
          .push_back(i);
    }
    if (by_target.empty()) co_return Done{};

    Outcomes proposals(outcomes_.size());
    std::vector<Future<Result<>>> targets;
    targets.reserve(by_target.size());
    for (const auto& target : by_target)
      targets.push_back(reuse_in_turn(target.first, target.second, proposals));
    Result<> done;
    for (const Future<Result<>>& target : targets) {
      Result<> its = co_await target;
      if (!its) done = std::move(its);
    }
    if (!done) co_return done;
    co_return co_await settle(std::move(proposals));
  }

  Future<Result<>> reuse_in_turn(const std::string& target, const std::vector<std::size_t>& places,
                                 Outcomes& proposals) {
    for (const std::size_t i : places) {
      const std::optional<NewLink>& wanted = batch_.items[i].new_link;
      if (!wanted) continue;
      CO_TRY_ASSIGN(auto proposal, co_await reuse(target, *wanted));
      proposals[i] = std::move(proposal);
    }
    co_return Done{};
  }

  /// Callers take turns by swapping their target's claim. Each first makes sure of the link before its own,
  /// and so finds whatever any earlier one made.
  Future<Result<std::optional<Created>>> reuse(const std::string& target, const NewLink& wanted) {
    const ClaimKey turn{.kind = ClaimKind::reuse_turn, .name = target};
    while (true) {
      CO_TRY_ASSIGN(const LinkId last, co_await finish_last(turn));
      CO_TRY_ASSIGN(auto found, co_await find_earliest(wanted));
      if (std::optional<Link>& earlier = found) co_return Created{std::move(*earlier), true};
      // Nobody else could be given it, so it needs no turn.
      if (!can_be_reused(wanted.link, wanted)) co_return Created{wanted.link};

      std::vector<ClaimRequest> swap{
          {.key = turn, .proposal = sql::answer_claim({wanted.link}, "", batch_.now), .replaces = last}};
      CO_TRY_ASSIGN(const ClaimOutcomes swapped, co_await claim(std::move(swap)));
      if (!swapped.front().is_granted) continue;
      CO_TRY_ASSIGN(const Placing placing, co_await place(wanted.link));
      if (placing == Placing::refused) co_return std::nullopt;
      const std::scoped_lock lock(placed_mutex_);
      placed_.insert(wanted.link.id);
      co_return Created{wanted.link};
    }
  }

  /// Makes sure of the link that has a target's turn. Gives its id, or zero if there is none.
  Future<Result<LinkId>> finish_last(const ClaimKey& turn) {
    std::vector<ClaimRequest> look{{turn}};
    CO_TRY_ASSIGN(const ClaimOutcomes claims, co_await claim(std::move(look)));
    const std::optional<NameClaim>& last = claims.front().holder;
    if (!last) co_return LinkId{};
    const Link link = sql::answer_in(*last).link;
    CO_TRY(co_await place(link));
    co_return link.id;
  }

  Future<Result<std::optional<Link>>> find_earliest(const NewLink& wanted) {
    const ShardSet::Work<std::optional<Link>> ask = [&](Shard& shard) { return shard.reusable(wanted); };
    CO_TRY_ASSIGN(auto found, all_of(co_await shards_.on_holders(ask)));
    std::optional<Link> earliest;
    for (std::optional<Link>& link : found) {
      if (link && (!earliest || link->id < earliest->id)) earliest = std::move(link);
    }
    co_return earliest;
  }

  ShardSet& shards_;
  const CreateBatch batch_;
  Outcomes outcomes_;
  /// The targets' turns may be on several threads.
  std::mutex placed_mutex_;
  std::set<LinkId> placed_;
};

}  // namespace

Future<Result<Outcomes>> create_across(ShardSet& shards, CreateBatch batch) {
  SpreadCreate creation(shards, std::move(batch));
  co_return co_await creation.run();
}

}  // namespace linnet::postgres
