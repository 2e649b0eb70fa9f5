#include "clicks/stats/overviews.hpp"

#include <map>

#include "base/async/thread_pool.hpp"
#include "base/bytes/compression.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet {
namespace {

/// No zstd frame starts with it.
constexpr char sums_mark = 'S';

/// Gathers rows, and encodes their Sums.
class SumsWriter {
 public:
  explicit SumsWriter(const DictionaryWriter& dictionary)
      : dictionary_(dictionary), traits_(dictionary.traits()) {
    std::erase(traits_, Trait::bot_kind);
  }

  void add(const Click& click) {
    const auto minute = static_cast<std::uint32_t>((click.at - day_of(click.at)) / std::chrono::minutes(1));
    if (click.is_bot) {
      bot_minutes_.add(minute, click.weight);
      values_[Trait::bot_kind].add(click.traits[Trait::bot_kind], click.weight);
      return;
    }
    minutes_.add(minute, click.weight);
    gaps_.add(click.gaps, click.weight);
    for (const Trait trait : traits_) values_[trait].add(click.traits[trait], click.weight);
    visitors_.add(click.visitor);
    clicks_ += click.weight;
  }
  void add(const SketchRow& sketch) { visitors_.merge(sketch.visitors); }

  /// Leaves the writer empty.
  std::string take() {
    VarintWriter out;
    const auto write = [&](auto& counts, const auto& number_of) {
      const auto entries = counts.take();
      out.write(entries.size());
      for (const auto& [key, count] : entries) {
        out.write(number_of(key));
        out.write(count);
      }
    };
    for (auto* const counts : {&minutes_, &bot_minutes_, &gaps_}) write(*counts, std::identity());
    for (const Trait trait : all_traits) {
      if (trait != Trait::bot_kind && std::ranges::count(traits_, trait) == 0)
        values_[trait].add(Label{}, clicks_);
      write(values_[trait],
            [&](Label label) { return label == Label{} ? 0 : dictionary_.index_of(trait, label); });
    }
    std::exchange(visitors_, {}).write(out);
    clicks_ = 0;
    return sums_mark + compress(out.bytes());
  }

 private:
  const DictionaryWriter& dictionary_;
  /// Those of people's traits that have any value in the segment.
  std::vector<Trait> traits_;
  Counts<std::uint32_t> minutes_;
  Counts<std::uint32_t> bot_minutes_;
  Counts<std::uint32_t> gaps_;
  ByTrait<Counts<Label>> values_;
  VisitorSketch visitors_;
  std::uint64_t clicks_ = 0;
};

/// One link's rows.
struct Run {
  LinkRef link;
  std::span<const Click> clicks;
  std::span<const SketchRow> sketches;

  void add_to(SumsWriter& sums) const {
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

std::vector<Overview> make_overviews(const ClickBatch& batch, const DictionaryWriter& dictionary) {
  // Sums may have an entry for each minute of the day, so fewer rows than this are as quick to read.
  constexpr std::size_t many = 4096;
  SumsWriter sums(dictionary);
  std::vector<Overview> overviews;
  const auto finish = [&](const LinkRef& link, std::string_view link_counts) {
    give_way();
    overviews.push_back({link, sums.take(), std::string(link_counts)});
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

bool Sums::are_in(std::string_view bytes) { return bytes.starts_with(sums_mark); }

std::optional<Sums> Sums::decode(std::string_view bytes) {
  constexpr std::uint64_t minutes_in_day = 1440;
  const std::optional<Decompressed> frame = are_in(bytes) ? decompress(bytes.substr(1)) : std::nullopt;
  if (!frame) return std::nullopt;
  VarintReader in(frame->bytes);
  const auto read = [&](std::uint64_t limit) {
    List list(in.read_count());
    for (auto& entry : list) entry = {static_cast<std::uint32_t>(in.read_below(limit)), in.read()};
    return list;
  };
  Sums sums{read(minutes_in_day), read(minutes_in_day), read(gap::all + 1)};
  for (List& list : sums.values.values) list = read(std::numeric_limits<std::uint32_t>::max());
  sums.visitors = VisitorSketch::read(in);
  if (in.failed() || !in.at_end()) return std::nullopt;
  return sums;
}

}  // namespace linnet
