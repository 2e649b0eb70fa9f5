#include "clicks/stats/overviews.hpp"

#include <map>

#include "base/async/thread_pool.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet {
namespace {

/// One link's rows.
struct Run {
  LinkRef link;
  std::span<const Click> clicks;
  std::span<const SketchRow> sketches;

  void add_to(RollUp& sums) const {
    for (const Click& click : clicks) sums.add(click);
    for (const SketchRow& sketch : sketches) sums.add(sketch);
  }

  [[nodiscard]] ClickTotals totals() const {
    ClickTotals sum;
    for (const Click& click : clicks) sum.add(click);
    return sum;
  }
};

std::map<std::pair<WorkspaceId, DomainId>, std::vector<Run>> runs_by_owner(const ClickBatch& batch) {
  std::map<std::pair<WorkspaceId, DomainId>, std::vector<Run>> owners;
  std::span<const Click> clicks = batch.clicks;
  std::span<const SketchRow> sketches = batch.sketches;
  while (!clicks.empty() || !sketches.empty()) {
    const auto order = [](const auto& row) { return std::pair(row.link.id, row.link.workspace); };
    const bool click_is_next =
        sketches.empty() || (!clicks.empty() && order(clicks[0]) <= order(sketches[0]));
    const LinkRef link = click_is_next ? clicks[0].link : sketches[0].link;
    const auto belongs = [&](const auto& row) {
      return row.link.id == link.id && row.link.workspace == link.workspace;
    };
    owners[{link.workspace, link.domain}].push_back(
        {link, take_while(clicks, belongs), take_while(sketches, belongs)});
  }
  return owners;
}

}  // namespace

std::vector<Overview> make_overviews(ClickBatch& batch, Instant earliest, Grain grain) {
  // A roll-up may have a row for each minute of the day, so fewer rows than this are as quick to read.
  constexpr std::size_t many = 4096;
  RollUp sums(batch.labels, day_of(earliest), grain);
  std::vector<Overview> overviews;
  const auto finish = [&](const LinkRef& link, std::string_view link_counts) {
    give_way();
    const RollUp::Rows rows = sums.take(link, earliest);
    overviews.push_back(
        {link, encode_rows(batch.labels, rows.clicks, rows.sketches), std::string(link_counts)});
  };

  for (const auto& [owner, runs] : runs_by_owner(batch)) {
    LinkCounts counts;
    for (const Run& run : runs) {
      if ((&run - runs.data()) % 64 == 0) give_way();
      run.add_to(sums);
      counts.add(run.link.id, run.totals().clicks);
    }
    finish({{}, owner.first, owner.second}, counts.bytes());
    for (const Run& run : runs) {
      if (run.clicks.size() < many && run.sketches.size() < 2) continue;
      run.add_to(sums);
      finish(run.link, "");
    }
  }
  return overviews;
}

}  // namespace linnet
