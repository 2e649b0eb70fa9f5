// Answers every question about many of a workspace's links, in the same way on every store.
//
// A question is always answered from chunks (listing/chunk/chunk.hpp). Where reading a few links from the
// store is enough, because the workspace is small or a page by age fills soon, those links are made into
// chunks for the one question. Only otherwise is the workspace's index used, and built at the first such
// need.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/async/fair_queue.hpp"
#include "base/async/periodic.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "listing/link_page.hpp"
#include "listing/selection.hpp"
#include "listing/workspace_index.hpp"

namespace linnet {

/// Any thread may call. An outage is `unavailable`.
class LinkLister {
 public:
  LinkLister(listing::IndexOptions options, LinkCatalog& catalog, LinkReader& reader, ClickStore& clicks,
             const Clock& clock, Metrics& metrics);
  ~LinkLister();

  /// A page ends early once its links take 4 MB.
  Future<Result<LinkPage>> page(Asker asker, LinkFilter filter, PageWanted wanted);
  Future<Result<LinkIds>> ids(Asker asker, LinkFilter filter, PageWanted wanted);
  /// In the order of the tags' keys.
  Future<Result<std::vector<TagCount>>> tags(Asker asker, LinkFilter filter, WithClicks with_clicks);
  /// Each tag's sum of its links' `clicks`, in the order of the tags' keys.
  Future<Result<std::vector<TagCount>>> tags(Asker asker, LinkFilter filter, ClicksByLink clicks);
  Future<Result<ClickTotals>> sum_of_clicks(Asker asker, LinkFilter filter);
  /// For one who reads and writes out a page of the links that `ids` gave.
  Future<Result<FairQueue::Place>> take_place(Asker asker) { return queue_.enter(std::move(asker)); }

  /// Brings every index of this node up to date, which deletes those that have an erased link.
  Future<Result<>> follow_erasure() { return keep_up(Upkeep::of_all); }
  /// Each build fails at its next step, with the questions that wait for it.
  void stop() { ground_.is_stopping = true; }

 private:
  enum class Upkeep : std::uint8_t { of_the_busy, of_all };

  /// What a question is answered from, and its turn.
  struct Source {
    FairQueue::Pass pass;
    listing::Parts parts;
    /// Whole, if they were read from the store to make the parts.
    std::vector<Link> links;
  };

  /// Its parts have every link of the page, with the facts that the question needs. The arguments must
  /// outlive the answer.
  Future<Result<Source>> source_for(const Asker& asker, const LinkFilter& filter, const PageWanted& wanted);
  /// False if the workspace has too many links for that.
  Future<Result<bool>> read_from_store(const LinkFilter& filter, const PageWanted& wanted, Source& source);
  Future<Result<>> add_facts(std::span<listing::Part> parts, const LinkFilter& filter, LinkOrder order);
  /// Gives how many of the ids it got through.
  Future<Result<std::size_t>> fill_page(const std::vector<LinkId>& ids, Source& source,
                                        const LinkFilter& filter, LinkPage& page);

  /// Null if this node has never had one for the workspace.
  listing::WorkspaceIndex* existing_index(WorkspaceId workspace);
  listing::WorkspaceIndex& index_of(WorkspaceId workspace);
  Future<Result<>> keep_up(Upkeep which);
  Future<Result<bool>> tick();

  ClickStore& clicks_;
  FairQueue queue_;
  std::mutex mutex_;
  std::map<WorkspaceId, std::unique_ptr<listing::WorkspaceIndex>> indexes_;
  std::uint64_t ticks_ = 0;
  listing::IndexGround ground_;
  std::optional<Periodic> upkeep_;
};

}  // namespace linnet
