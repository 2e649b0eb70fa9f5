#include "listing/link_lister.hpp"

#include <filesystem>

#include <absl/container/flat_hash_map.h>

#include "base/text/text.hpp"
#include "listing/age_walk.hpp"
#include "listing/matches.hpp"
#include "listing/tag_counts.hpp"

namespace linnet {

using listing::Chunk;
using listing::Entry;
using listing::Extent;
using listing::Part;

namespace {

Extent extent_for(const LinkFilter& filter, LinkOrder order) {
  return filter.words.empty() && order != LinkOrder::title && order != LinkOrder::target
             ? Extent::without_text
             : Extent::with_text;
}

/// Whether a walk by age can stop as soon as the page is full.
bool can_stop_early(const PageWanted& wanted) {
  return wanted.order == LinkOrder::age && !wanted.has_total && wanted.skip == 0;
}

/// Whether nearly every link meets it, so that a walk reads little more than the page.
bool is_broad(const LinkFilter& filter) {
  return filter.words.empty() && filter.with_tags.tags.empty() && !filter.status;
}

Part part_of_links(std::span<const Link> links, const LinkFilter& filter, LinkOrder order) {
  std::vector<Entry> entries;
  entries.reserve(links.size());
  for (const Link& link : links) entries.emplace_back(link, extent_for(filter, order));
  return Part::whole(Chunk::in_memory(addresses_of(entries), order));
}

std::size_t bytes_in(const Link& link) {
  std::size_t bytes = sizeof link + link.title.size() + link.notes.size() + link.metadata.size();
  for (const std::string& destination : link.destinations()) bytes += destination.size();
  return bytes;
}

/// For a question about all the matches, in no order.
const PageWanted every_match{.limit = 0, .has_total = true};

}  // namespace

LinkLister::LinkLister(listing::IndexOptions options, LinkCatalog& catalog, LinkReader& reader,
                       ClickStore& clicks, const Clock& clock, Metrics& metrics)
    : clicks_(clicks),
      queue_(metrics),
      ground_{std::move(options),
              catalog,
              reader,
              clock,
              metrics.gauge("linnet_list_index_bytes", "Disk that this node's indexes of links take."),
              metrics.counter("linnet_list_index_links_total",
                              "Links that were read into this node's indexes.")} {
  std::error_code ignored;
  for (const auto& folder : std::filesystem::directory_iterator(ground_.options.folder, ignored)) {
    if (const auto id = parse_integer<std::uint32_t>(folder.path().filename().string()))
      index_of(WorkspaceId{*id});
  }
  upkeep_.emplace("list-upkeep", Seconds(2), std::bind_front(&LinkLister::tick, this));
}

LinkLister::~LinkLister() {
  stop();
  upkeep_.reset();
  ground_.gate.close();
}

Future<Result<LinkPage>> LinkLister::page(Asker asker, LinkFilter filter, PageWanted wanted) {
  co_await MoveTo(ground_.threads);
  CO_TRY_ASSIGN(Source source, co_await source_for(asker, filter, wanted));
  CO_TRY_ASSIGN(listing::Selection selection, listing::select(source.parts, filter, wanted));
  LinkPage page{
      {.next_cursor = std::move(selection.next_cursor)}, selection.total, std::move(source.pass.place)};
  CO_TRY_ASSIGN(const std::size_t taken, co_await fill_page(selection.ids, source, filter, page));
  if (taken < selection.ids.size())
    page.next_cursor = cursor_after(selection.ids[taken - 1], source.parts, filter, wanted).value_or("");
  co_return page;
}

Future<Result<LinkIds>> LinkLister::ids(Asker asker, LinkFilter filter, PageWanted wanted) {
  co_await MoveTo(ground_.threads);
  CO_TRY_ASSIGN(const Source source, co_await source_for(asker, filter, wanted));
  CO_TRY_ASSIGN(listing::Selection selection, listing::select(source.parts, filter, wanted));
  co_return LinkIds{std::move(selection.ids), selection.total};
}

Future<Result<std::vector<TagCount>>> LinkLister::tags(Asker asker, LinkFilter filter,
                                                       WithClicks with_clicks) {
  co_await MoveTo(ground_.threads);
  CO_TRY_ASSIGN(const Source source, co_await source_for(asker, filter, every_match));
  listing::TagCounts counts;
  for (const Part& part : source.parts) {
    Result<std::vector<ClickTotals>> totals;
    if (with_clicks == WithClicks::yes) totals = co_await listing::totals_by_row(*part.chunk, clicks_);
    CO_TRY(totals);
    counts.add(*part.chunk, listing::Matches(part, filter).all(), *totals);
  }
  co_return counts.all();
}

Future<Result<std::vector<TagCount>>> LinkLister::tags(Asker asker, LinkFilter filter, ClicksByLink clicks) {
  co_await MoveTo(ground_.threads);
  CO_TRY_ASSIGN(const Source source, co_await source_for(asker, filter, every_match));
  listing::TagCounts counts;
  for (const Part& part : source.parts) {
    const Chunk& chunk = *part.chunk;
    if (chunk.tags.keys.size() == 0) continue;
    std::vector<ClickTotals> totals(chunk.size());
    std::vector<bool> is_tagged(chunk.size());
    for (std::size_t tag = 0; tag < chunk.tags.keys.size(); ++tag) {
      for (const listing::Row row : chunk.tags.rows_of(tag)) is_tagged[row] = true;
    }
    for (const listing::Row row : chunk.by_id) {
      if (is_tagged[row]) totals[row].clicks = clicks.of(chunk.ids[row]);
    }
    counts.add(chunk, listing::Matches(part, filter).all(), totals);
  }
  co_return counts.all();
}

Future<Result<ClickTotals>> LinkLister::sum_of_clicks(Asker asker, LinkFilter filter) {
  co_await MoveTo(ground_.threads);
  CO_TRY_ASSIGN(const Source source, co_await source_for(asker, filter, every_match));
  ClickTotals sum;
  for (const Part& part : source.parts) {
    CO_TRY_ASSIGN(const auto totals, co_await listing::totals_by_row(*part.chunk, clicks_));
    listing::Matches(part, filter).all().for_each([&](listing::Row row) { sum.add(totals[row]); });
  }
  co_return sum;
}

Future<Result<LinkLister::Source>> LinkLister::source_for(const Asker& asker, const LinkFilter& filter,
                                                          const PageWanted& wanted) {
  CO_TRY(listing::SortKey::from_cursor(wanted.cursor));
  const Extent extent = extent_for(filter, wanted.order);
  const listing::WorkspaceIndex* const index = existing_index(filter.workspace);
  const bool is_large = index != nullptr && index->is_ready_for(Extent::without_text);
  const bool is_indexed = index != nullptr && index->is_ready_for(extent);
  if (filter.among || !is_large || (can_stop_early(wanted) && (!is_indexed || is_broad(filter)))) {
    Source source;
    CO_TRY_ASSIGN(source.pass, co_await queue_.wait(asker));
    CO_TRY_ASSIGN(const bool is_enough, co_await read_from_store(filter, wanted, source));
    if (is_enough) co_return std::move(source);
  }

  // A build may take long, and the workspace's other questions need the turns meanwhile.
  Source source;
  CO_TRY_ASSIGN(source.parts, co_await index_of(filter.workspace).current_parts(extent));
  CO_TRY_ASSIGN(source.pass, co_await queue_.wait(asker));
  CO_TRY(co_await add_facts(source.parts, filter, wanted.order));
  co_return std::move(source);
}

Future<Result<bool>> LinkLister::read_from_store(const LinkFilter& filter, const PageWanted& wanted,
                                                 Source& source) {
  constexpr std::size_t links_at_once = 500;
  const auto add = [&](std::vector<Link>& links) {
    source.parts.push_back(part_of_links(links, filter, wanted.order));
    std::ranges::move(links, std::back_inserter(source.links));
    return add_facts(std::span(source.parts).last(1), filter, wanted.order);
  };
  if (const auto& ids = filter.among) {
    CO_TRY_ASSIGN(Links found, co_await ground_.reader.find_by_id(*ids));
    std::vector<Link> links;
    for (std::optional<Link>& link : found) {
      if (link && link->workspace == filter.workspace) links.push_back(std::move(*link));
    }
    CO_TRY(co_await add(links));
    co_return true;
  }

  const bool stops_early = can_stop_early(wanted);
  const auto start = stops_early ? listing::SortKey::from_cursor(wanted.cursor).value() : std::nullopt;
  listing::AgeWalk walk(ground_.catalog, filter.workspace, filter.now, wanted.is_descending, start);
  const std::size_t most = ground_.options.most_walked;
  // One match past the page shows that there are more.
  for (std::size_t matches = 0; !walk.is_over() && (!stops_early || matches <= wanted.limit);) {
    if (source.links.size() > most) co_return false;
    const bool may_fill = stops_early && source.parts.empty() && wanted.limit < most;
    CO_TRY_ASSIGN(auto links,
                  co_await walk.next(may_fill ? wanted.limit + 1 + wanted.limit / 8
                                              : std::min(links_at_once, most + 1 - source.links.size())));
    CO_TRY(co_await add(links));
    if (stops_early) matches += listing::Matches(source.parts.back(), filter).all().count();
  }
  co_return true;
}

Future<Result<>> LinkLister::add_facts(std::span<Part> parts, const LinkFilter& filter, LinkOrder order) {
  for (Part& part : parts) {
    if (filter.status && filter.block_lists.blocks_link) {
      CO_TRY_ASSIGN(part.blocked,
                    co_await part.facts->blocked(*part.chunk, filter.block_lists, ground_.reader));
    }
    if (order == LinkOrder::clicks || order == LinkOrder::visits) {
      CO_TRY_ASSIGN(part.ranking, co_await part.facts->ranking(*part.chunk, order, clicks_, filter.now));
    }
  }
  co_return Done{};
}

Future<Result<std::size_t>> LinkLister::fill_page(const std::vector<LinkId>& ids, Source& source,
                                                  const LinkFilter& filter, LinkPage& page) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  constexpr std::size_t links_at_once = 250;
  absl::flat_hash_map<LinkId, Link*> at_hand;
  for (Link& link : source.links) at_hand.emplace(link.id, &link);
  Links fetched;
  std::size_t taken = 0;
  for (std::size_t bytes = 0; taken < ids.size() && bytes < most_bytes; ++taken) {
    if (source.links.empty() && taken % links_at_once == 0) {
      const std::span<const LinkId> next =
          std::span(ids).subspan(taken, std::min(links_at_once, ids.size() - taken));
      std::vector<LinkId> some(next.begin(), next.end());
      CO_TRY_ASSIGN(fetched, co_await ground_.reader.find_by_id(std::move(some)));
      at_hand.clear();
      for (std::optional<Link>& link : fetched) {
        // It may have moved since the index saw it.
        if (link && link->workspace == filter.workspace) at_hand.emplace(link->id, &*link);
      }
    }
    const auto link = at_hand.find(ids[taken]);
    if (link != at_hand.end()) bytes += bytes_in(page.items.emplace_back(std::move(*link->second)));
  }
  co_return taken;
}

listing::WorkspaceIndex* LinkLister::existing_index(WorkspaceId workspace) {
  const std::scoped_lock lock(mutex_);
  const auto found = indexes_.find(workspace);
  return found == indexes_.end() ? nullptr : found->second.get();
}

listing::WorkspaceIndex& LinkLister::index_of(WorkspaceId workspace) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<listing::WorkspaceIndex>& index = indexes_[workspace];
  if (!index) index = std::make_unique<listing::WorkspaceIndex>(ground_, workspace);
  return *index;
}

Future<Result<>> LinkLister::keep_up(Upkeep which) {
  std::vector<listing::WorkspaceIndex*> due;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [workspace, index] : indexes_) {
      if (which == Upkeep::of_all || index->was_used_lately()) due.push_back(index.get());
    }
  }
  Result<> outcome;
  for (listing::WorkspaceIndex* const index : due) {
    Result<> kept = co_await index->keep_up();
    if (!kept) outcome = std::move(kept);
  }
  co_return outcome;
}

/// The store logs its own failures, and a question that meets another is told of it.
Future<Result<bool>> LinkLister::tick() {
  constexpr std::uint64_t ticks_for_all = 20;
  CO_TRY(co_await keep_up(ticks_++ % ticks_for_all == 0 ? Upkeep::of_all : Upkeep::of_the_busy));
  co_return false;
}

}  // namespace linnet
