#pragma once

#include "base/observe/metrics.hpp"
#include "links/codes/code_generator.hpp"
#include "links/link_copies.hpp"
#include "links/names/external_ids.hpp"

namespace linnet {

/// Links that have passed every check, and have no ids yet.
struct Drafts {
  CallerId caller{};
  /// Empty if there is none.
  std::string idempotency_key;
  Instant now;
  /// An item that was refused takes its place as an error.
  std::vector<Result<NewLink>> items;
  /// One for each item, or none if there is no idempotency key.
  std::vector<std::string> fingerprints;
};

/// For each item of a call, in order: its link, or why it has none.
using CreateAnswers = std::vector<Result<Created>>;

/// Whether an item's link, as an optional or a Result, was made by this very call.
inline constexpr auto is_new = [](const auto& outcome) {
  return outcome && !outcome->was_reused && !outcome->is_replay;
};

/// Gives new links their ids and codes, and stores them. Any thread may call.
class LinkCreator {
 public:
  /// `shared_cache` may be null.
  LinkCreator(LinkWriter& store, ExternalIds& external_ids, Evict evict, SharedCache* shared_cache,
              const Clock& clock, Metrics& metrics);

  /// Only an outage or a misused idempotency key fails the whole call.
  Future<Result<CreateAnswers>> create(Drafts drafts);

 private:
  /// Of the items that got no link in a round, refuses some, and gives those that need another.
  Future<std::vector<CreateItem>> settle(std::vector<CreateItem> items, CreateAnswers& answers);
  Future<Result<>> assign_codes(std::vector<CreateItem>& items, Instant now);

  LinkWriter& store_;
  ExternalIds& external_ids_;
  Evict evict_;
  SharedCache* shared_cache_;
  const Clock& clock_;
  CodeGenerator generator_;
  Meter& created_;
};

}  // namespace linnet
