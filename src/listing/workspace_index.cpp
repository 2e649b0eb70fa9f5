#include "listing/workspace_index.hpp"

#include "base/system/memory.hpp"
#include "listing/age_walk.hpp"

namespace linnet::listing {
namespace {

constexpr std::size_t links_at_once = 1000;
/// Of the entries of one chunk, in memory.
constexpr std::size_t most_entry_bytes = std::size_t{20} << 20;

int level_of(Extent extent) { return static_cast<int>(extent) + 1; }

std::vector<const Entry*> entries_in(const std::map<LinkId, Entry>& tail) {
  std::vector<const Entry*> entries;
  entries.reserve(tail.size());
  for (const auto& [id, entry] : tail) entries.push_back(&entry);
  return entries;
}

/// Takes out the parts that are mostly dead, and any eight small ones of about the same size. So a link is
/// written a few times on its way into a large chunk, and an index has few small ones.
std::vector<StoredPart> take_parts_to_merge(std::vector<StoredPart>& parts, std::size_t links_in_chunk) {
  constexpr std::size_t merged_at_once = 8;
  const auto tier_of = [](const StoredPart& one) { return std::bit_width(one.part.alive->count()) / 3; };
  const auto is_small = [&](const StoredPart& one) {
    return one.part.alive->count() < links_in_chunk / 2 && one.part.chunk->bytes() < most_entry_bytes / 4;
  };
  std::map<std::size_t, std::size_t> small_in_tier;
  for (const StoredPart& one : parts) small_in_tier[tier_of(one)] += is_small(one) ? 1 : 0;
  const auto taken = std::ranges::partition(parts, [&](const StoredPart& one) {
    return one.part.alive->count() * 2 >= one.part.chunk->size() &&
           (!is_small(one) || small_in_tier[tier_of(one)] < merged_at_once);
  });
  std::vector<StoredPart> merging(taken.begin(), taken.end());
  parts.erase(taken.begin(), taken.end());
  return merging;
}

Error stopping() { return unavailable("The server is stopping."); }

}  // namespace

WorkspaceIndex::WorkspaceIndex(IndexGround& ground, WorkspaceId workspace)
    : ground_(ground),
      workspace_(workspace),
      folder_(fmt::format("{}/{}", ground.options.folder, static_cast<std::uint32_t>(workspace))) {}

Future<Result<Parts>> WorkspaceIndex::current_parts(Extent extent) {
  used_at_ = ground_.clock.now();
  // A run that started before the wish was made may have taken it, and then have discarded the index.
  for (int attempt = 0; attempt < 3; ++attempt) {
    for (int seen = wanted_;
         seen < level_of(extent) && !wanted_.compare_exchange_weak(seen, level_of(extent));) {
    }
    CO_TRY_ASSIGN(Snapshot snapshot, co_await updating_.run());
    if (snapshot && snapshot->first >= extent) co_return std::move(snapshot->second);
  }
  co_return unavailable(
      "Links of this workspace are being erased, so they cannot be listed in this way just now.");
}

Future<Result<>> WorkspaceIndex::keep_up() {
  CO_TRY(co_await updating_.run());
  co_return Done{};
}

bool WorkspaceIndex::was_used_lately() const {
  return ground_.clock.now() - used_at_.load() < std::chrono::minutes(10);
}

Future<Result<WorkspaceIndex::Snapshot>> WorkspaceIndex::update() {
  const Gate::Pass pass = ground_.gate.enter();
  if (!pass) co_return stopping();
  co_await MoveTo(ground_.threads);
  const int level = wanted_.exchange(0);
  const std::optional<Extent> wanted =
      level == 0 ? std::nullopt : std::optional(static_cast<Extent>(level - 1));
  const Result<> updated = co_await catching(bring_up_to_date(wanted));
  Snapshot snapshot = take_snapshot();
  CO_TRY(updated);
  co_return snapshot;
}

Future<Result<>> WorkspaceIndex::bring_up_to_date(std::optional<Extent> wanted) {
  const Instant now = ground_.clock.now();
  if (!std::exchange(has_looked_in_folder_, true)) {
    std::optional<StoredIndex> found = folder_.load();
    exists_ = found.has_value();
    stored_ = std::move(found).value_or(StoredIndex());
    saved_mark_ = stored_.mark;
    noted_use_ = folder_.used_at();
    if (!exists_) folder_.remove();
  }
  const bool is_forgotten = now - std::max(noted_use_, used_at_.load()) > std::chrono::days(7);
  if (exists_ && (wanted > stored_.extent || is_forgotten)) discard();
  if (!exists_ && wanted) CO_TRY(co_await build(*wanted));

  Turns::Turn turn;
  for (bool has_more = exists_; has_more;) {
    CO_TRY_ASSIGN(has_more, co_await follow());
    if (has_more && !is_tail_full()) {
      if (!turn) turn = co_await ground_.building.take(static_cast<std::uint64_t>(workspace_));
    } else if (tail_.size() >= ground_.options.links_in_tail || is_tail_full()) {
      CO_TRY(co_await save());
      turn.reset();
    }
  }
  if (!exists_) co_return Done{};
  // An index that nobody asks holds no entries in memory.
  if (stored_.mark != saved_mark_ && !was_used_lately()) CO_TRY(co_await save());
  if (const Instant used_at = used_at_; used_at - noted_use_ > std::chrono::hours(1))
    folder_.note_use(noted_use_ = used_at);
  co_return Done{};
}

Future<Result<>> WorkspaceIndex::build(Extent extent) {
  discard();
  // Whatever changes during the walk is past this mark.
  CO_TRY_ASSIGN(const LinkChanges start, co_await ground_.catalog.changes_in(workspace_, std::nullopt));
  stored_ = {extent, start.mark};
  for (AgeWalk walk(ground_.catalog, workspace_, ground_.clock.now(), /*is_descending=*/false);
       !walk.is_over();) {
    const Turns::Turn turn = co_await ground_.building.take(static_cast<std::uint64_t>(workspace_));
    while (!walk.is_over() && !is_tail_full()) {
      if (ground_.is_stopping) co_return stopping();
      CO_TRY_ASSIGN(const auto links, co_await walk.next(std::min(
                                          links_at_once, ground_.options.links_in_chunk - tail_.size())));
      for (const Link& link : links) add_to_tail(link);
    }
    CO_TRY(write_tail());
  }
  if (!stored_.parts.empty()) CO_TRY(folder_.save(stored_));
  saved_mark_ = stored_.mark;
  exists_ = true;
  return_free_memory();
  co_return Done{};
}

Future<Result<bool>> WorkspaceIndex::follow() {
  if (ground_.is_stopping) co_return stopping();
  CO_TRY_ASSIGN(LinkChanges changes, co_await ground_.catalog.changes_in(workspace_, stored_.mark));
  if (changes.voids_copies) {
    discard();
    co_return false;
  }
  CO_TRY(co_await read_again(std::move(changes.links)));
  stored_.mark = changes.mark;
  co_return changes.has_more;
}

Future<Result<>> WorkspaceIndex::read_again(std::vector<LinkId> ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  for (std::span<const LinkId> rest = ids; !rest.empty();
       rest = rest.subspan(std::min(rest.size(), links_at_once))) {
    if (ground_.is_stopping) co_return stopping();
    if (is_tail_full()) CO_TRY(write_tail());
    const std::vector<LinkId> some(
        rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::min(rest.size(), links_at_once)));
    CO_TRY_ASSIGN(const Links links, co_await ground_.reader.find_by_id(some));
    drop_entries(some);
    for (const std::optional<Link>& link : links) {
      if (link && link->workspace == workspace_) add_to_tail(*link);
    }
  }
  co_return Done{};
}

void WorkspaceIndex::drop_entries(const std::vector<LinkId>& ids) {
  for (const LinkId id : ids) {
    const auto waiting = tail_.extract(id);
    if (waiting.empty()) continue;
    tail_bytes_ -= waiting.mapped().bytes();
    tail_part_.reset();
  }
  for (auto& [number, part] : stored_.parts) {
    // Questions that are under way hold the set as it was.
    std::shared_ptr<RowSet> alive;
    for (const LinkId id : ids) {
      const std::optional<Row> row = part.chunk->row_of(id);
      if (row && !alive) alive = std::make_shared<RowSet>(*part.alive);
      if (row) alive->remove(*row);
    }
    if (alive) part.alive = std::move(alive);
  }
}

void WorkspaceIndex::add_to_tail(const Link& link) {
  tail_bytes_ += tail_.try_emplace(tail_.end(), link.id, link, stored_.extent)->second.bytes();
  tail_part_.reset();
  ground_.links_read.add();
}

bool WorkspaceIndex::is_tail_full() const {
  return tail_.size() >= ground_.options.links_in_chunk || tail_bytes_ >= most_entry_bytes;
}

Result<> WorkspaceIndex::write_tail() {
  if (tail_.empty()) return Done{};
  TRY_ASSIGN(StoredPart part, folder_.add(entries_in(tail_)));
  stored_.parts.push_back(std::move(part));
  tail_.clear();
  tail_bytes_ = 0;
  tail_part_.reset();
  return Done{};
}

Future<Result<>> WorkspaceIndex::save() {
  CO_TRY(write_tail());
  std::vector<LinkId> ids;
  for (const auto& [number, part] : take_parts_to_merge(stored_.parts, ground_.options.links_in_chunk))
    part.alive->for_each([&ids, &chunk = *part.chunk](Row row) { ids.push_back(chunk.ids[row]); });
  Result<> saved = co_await catching(read_again(std::move(ids)));
  if (saved) saved = write_tail();
  if (saved && !stored_.parts.empty()) saved = folder_.save(stored_);
  if (saved) {
    saved_mark_ = stored_.mark;
  } else {
    // The parts that were taken out are not all back, but the files still have the index as it was last
    // saved.
    forget();
    has_looked_in_folder_ = false;
  }
  co_return saved;
}

void WorkspaceIndex::forget() {
  exists_ = false;
  built_ = 0;
  stored_ = {};
  tail_.clear();
  tail_bytes_ = 0;
  tail_part_.reset();
}

void WorkspaceIndex::discard() {
  forget();
  noted_use_ = {};
  folder_.remove();
}

WorkspaceIndex::Snapshot WorkspaceIndex::take_snapshot() {
  // A build that failed leaves some of its work.
  if (!exists_ && has_looked_in_folder_) discard();
  Parts parts;
  std::int64_t bytes = 0;
  for (const auto& [number, part] : stored_.parts) {
    part.facts->tidy(ground_.clock.now());
    bytes += static_cast<std::int64_t>(part.chunk->bytes());
    parts.push_back(part);
  }
  ground_.bytes.add(bytes - std::exchange(counted_bytes_, bytes));
  if (!exists_) return std::nullopt;
  if (!tail_.empty())
    parts.push_back(tail_part_
                        ? *tail_part_
                        : tail_part_.emplace(Part::whole(Chunk::in_memory(entries_in(tail_), std::nullopt))));
  built_ = level_of(stored_.extent);
  return std::pair(stored_.extent, std::move(parts));
}

}  // namespace linnet::listing
