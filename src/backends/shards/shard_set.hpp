#pragma once

#include <map>

#include "backends/postgres/links/shard.hpp"
#include "backends/postgres/stores.hpp"
#include "base/async/single_flight.hpp"

namespace linnet::postgres {

/// The databases of a store, and the ways to reach the right ones while slots move. Any thread may call.
class ShardSet {
 public:
  template <class T>
  using Work = std::function<Future<Result<T>>(Shard&)>;
  /// Gets the places of its shard's items, and answers each.
  template <class T>
  using GroupWork = std::function<Future<Result<std::vector<T>>>(Shard&, const std::vector<std::size_t>&)>;

  ShardSet(StoreOptions options, std::unique_ptr<sql::Database> home_database, const CodeScheme& scheme,
           ShardIdentity identity, const Log& log, Metrics& metrics);

  [[nodiscard]] std::shared_ptr<const SlotMap> map() const { return known_->map(); }
  [[nodiscard]] Shard& at_home() const { return *opened_.front(); }
  /// Null for one that this process has yet to hear of.
  [[nodiscard]] Shard* at(ShardNumber number) const { return opened_.at(static_cast<std::size_t>(number)); }
  /// In order of number, with those that hold nothing.
  [[nodiscard]] std::vector<Shard*> all() const;
  [[nodiscard]] bool is_far() const { return options_.is_far; }
  [[nodiscard]] bool knows_every_holder() const;

  /// Opens new shards, learns what each database knows of the map, and tells those that are behind. So any
  /// node finishes a hand-over that its resharder left half done. Fails if the home database does.
  Future<Result<>> refresh_map();

  /// Runs `work` on every one of these at once.
  template <class T>
  Future<std::vector<Result<T>>> on_each(std::vector<Shard*> shards, Work<T> work);
  template <class T>
  Future<Result<T>> on_holder(Slot slot, Work<T> work);
  /// The shards' answers, which between them cover each slot once.
  template <class T>
  Future<std::vector<Result<T>>> on_holders(Work<T> work);
  /// Answers for each item, given its slot.
  template <class T>
  Future<std::vector<Result<T>>> on_holders_of(std::vector<Slot> slots, GroupWork<T> work);

 private:
  static constexpr int most_attempts = 5;

  template <class T>
  static bool is_misrouted(const Result<T>& answer) {
    return !answer && postgres::is_misrouted(answer.error());
  }
  static Error still_moving() {
    return unavailable("The link's shard cannot be found just now. Try again shortly.");
  }

  /// A caller with no executor would otherwise go on inside a database's own threads.
  Future<Done> find_footing();
  Future<Result<>> refresh_until_complete();
  Future<Result<>> refresh_map_once();
  void open(ShardNumber number, std::unique_ptr<sql::Database> database,
            const std::vector<std::string>& replica_urls, FeedMark first_mark);
  Result<> open(const Registration& registration);

  StoreOptions options_;
  CodeScheme scheme_;
  ShardIdentity identity_;
  const Log& log_;
  LogThrottle unknown_shard_lines_;
  Metrics& metrics_;
  std::shared_ptr<KnownSlots> known_ = std::make_shared<KnownSlots>();
  std::array<std::atomic<Shard*>, 256> opened_{};

  // These are the thread's.
  std::vector<std::unique_ptr<Shard>> owned_;
  SingleFlight<> refreshing_{[this] { return refresh_until_complete(); }};
  ThreadPool thread_;
};

/// For a GroupWork: its shard's items.
template <class T>
std::vector<T> items_at(const std::vector<T>& items, const std::vector<std::size_t>& places) {
  std::vector<T> some;
  some.reserve(places.size());
  for (const std::size_t place : places) some.push_back(items[place]);
  return some;
}

/// The values, or the first error.
template <class T>
Result<std::vector<T>> all_of(std::vector<Result<T>> answers) {
  std::vector<T> values;
  values.reserve(answers.size());
  for (Result<T>& answer : answers) {
    TRY(answer);
    values.push_back(std::move(*answer));
  }
  return values;
}

template <class T>
Future<std::vector<Result<T>>> ShardSet::on_each(std::vector<Shard*> shards, Work<T> work) {
  co_await find_footing();
  std::vector<Future<Result<T>>> coming;
  coming.reserve(shards.size());
  for (Shard* const shard : shards)
    coming.push_back(shard == nullptr ? ready<Result<T>>(misrouted()) : work(*shard));
  std::vector<Result<T>> answers;
  answers.reserve(coming.size());
  for (const Future<Result<T>>& one : coming) answers.push_back(co_await one);
  co_return answers;
}

template <class T>
Future<Result<T>> ShardSet::on_holder(Slot slot, Work<T> work) {
  co_await find_footing();
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    if (Shard* const shard = at((*map())[slot])) {
      Result<T> answer = co_await work(*shard);
      if (!is_misrouted(answer)) co_return answer;
    }
    std::ignore = co_await refresh_map();
  }
  co_return still_moving();
}

template <class T>
Future<std::vector<Result<T>>> ShardSet::on_holders(Work<T> work) {
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const std::shared_ptr<const SlotMap> before = map();
    std::vector<Shard*> shards;
    for (const ShardNumber number : before->holders()) shards.push_back(at(number));
    std::vector<Result<T>> answers = co_await on_each<T>(std::move(shards), work);
    // Each shard has compared itself with the map as it was at some moment in between.
    if (map() == before && std::ranges::none_of(answers, is_misrouted<T>)) co_return answers;
    std::ignore = co_await refresh_map();
  }
  co_return std::vector<Result<T>>(1, still_moving());
}

template <class T>
Future<std::vector<Result<T>>> ShardSet::on_holders_of(std::vector<Slot> slots, GroupWork<T> work) {
  std::vector<Result<T>> answers(slots.size(), misrouted());
  for (int attempt = 0; std::ranges::any_of(answers, is_misrouted<T>); ++attempt) {
    if (attempt > 0) std::ignore = co_await refresh_map();
    const std::shared_ptr<const SlotMap> now = map();
    std::map<Shard*, std::vector<std::size_t>> groups;
    std::vector<Shard*> shards;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (!is_misrouted(answers[i])) continue;
      Shard* const shard = at((*now)[slots[i]]);
      if (!groups.contains(shard)) shards.push_back(shard);
      groups[shard].push_back(i);
    }
    const Work<std::vector<T>> of_group = [&](Shard& shard) { return work(shard, groups.at(&shard)); };
    auto given = co_await on_each<std::vector<T>>(shards, of_group);
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (attempt == most_attempts && is_misrouted(given[i])) given[i] = still_moving();
      for (std::size_t next = 0; const std::size_t place : groups.at(shards[i]))
        answers[place] = given[i] ? Result<T>(std::move((*given[i])[next++])) : given[i].error();
    }
  }
  co_return answers;
}

}  // namespace linnet::postgres
