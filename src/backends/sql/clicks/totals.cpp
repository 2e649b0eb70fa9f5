#include "backends/sql/clicks/totals.hpp"

#include <set>

#include "backends/sql/clicks/total_blocks.hpp"
#include "base/bytes/varint.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet::sql {
namespace {

constexpr std::uint64_t links_in_region = 16'384;
/// A row of deltas up to this size still fits in one page of the database.
constexpr std::size_t most_delta_bytes = 4000;

std::uint64_t region_of(LinkId link) { return static_cast<std::uint64_t>(link) / links_in_region; }

void encode_delta(const LinkTotals& delta, VarintWriter& out) {
  out.write(static_cast<std::uint64_t>(delta.link) % links_in_region);
  out.write(delta.totals.clicks);
  out.write(delta.totals.bot_clicks);
}

/// Stops at the first damaged delta.
std::vector<LinkTotals> decode_deltas(std::uint64_t region, std::string_view bytes) {
  std::vector<LinkTotals> deltas;
  for (VarintReader in(bytes); !in.at_end();) {
    const LinkTotals delta{LinkId{region * links_in_region + in.read_below(links_in_region)},
                           {in.read(), in.read()}};
    if (in.failed()) break;
    deltas.push_back(delta);
  }
  return deltas;
}

std::vector<LinkTotals> sum_by_link(std::span<const Click> clicks) {
  std::vector<LinkTotals> sums;
  for (const Click& click : clicks) {
    if (sums.empty() || sums.back().link != click.link.id) sums.push_back({click.link.id, {}});
    sums.back().totals.add(click);
  }
  return sums;
}

}  // namespace

std::vector<ClickTotals> Totals::read(std::span<const LinkId> links) const {
  std::vector<ClickTotals> all = read_blocks(connection_, links);
  if (adding_ == Adding::to_blocks) return all;
  std::vector<std::pair<LinkId, ClickTotals*>> wanted(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) wanted[i] = {links[i], &all[i]};
  if (!std::ranges::is_sorted(links)) std::ranges::sort(wanted);
  const auto link_of = [](const auto& one) { return one.first; };
  for (std::span<const std::pair<LinkId, ClickTotals*>> rest = wanted; !rest.empty();) {
    const std::uint64_t region = region_of(rest.front().first);
    const auto its = take_while(rest, [&](const auto& one) { return region_of(one.first) == region; });
    for (const auto& [link, delta] : decode_deltas(region, stored_deltas(region))) {
      for (const auto& one : std::ranges::equal_range(its, link, {}, link_of)) one.second->add(delta);
    }
  }
  return all;
}

void Totals::add(std::span<const Click> clicks) const {
  const std::vector<LinkTotals> deltas = sum_by_link(clicks);
  if (adding_ == Adding::to_blocks) return add_to_blocks(connection_, deltas);
  VarintWriter row;
  for (std::span<const LinkTotals> rest = deltas; !rest.empty(); row.clear()) {
    const std::uint64_t region = region_of(rest.front().link);
    const auto its = take_while(rest, [&](const LinkTotals& one) { return region_of(one.link) == region; });
    const std::string earlier = stored_deltas(region);
    // The new deltas go first, so that damage in the older part of the row cannot hide them.
    for (const LinkTotals& delta : its) encode_delta(delta, row);
    row.write_bytes(earlier);
    if (row.bytes().size() > most_delta_bytes) {
      settle(region, row.bytes());
    } else {
      connection_.execute(
          "INSERT INTO total_gains VALUES (?1, ?2) ON CONFLICT (region) DO UPDATE SET gains = ?2", region,
          Blob{row.bytes()});
    }
  }
}

void Totals::set(std::span<const LinkTotals> totals) const {
  if (adding_ == Adding::to_deltas) {
    std::set<std::uint64_t> regions;
    for (const LinkTotals& one : totals) regions.insert(region_of(one.link));
    for (const std::uint64_t region : regions) settle(region, stored_deltas(region));
  }
  write_blocks(connection_, totals);
}

void Totals::clear(std::span<const LinkId> links) const {
  std::vector<LinkTotals> zeros;
  zeros.reserve(links.size());
  for (const LinkId link : links) zeros.push_back({link, {}});
  set(zeros);
}

void Totals::settle_all() const {
  if (adding_ == Adding::to_blocks) return;
  while (const auto region = connection_.single<std::uint64_t>("SELECT min(region) FROM total_gains"))
    settle(*region, stored_deltas(*region));
}

std::string Totals::stored_deltas(std::uint64_t region) const {
  return connection_.single<std::string>("SELECT gains FROM total_gains WHERE region = ?", region)
      .value_or("");
}

void Totals::settle(std::uint64_t region, std::string_view deltas) const {
  std::vector<LinkTotals> decoded = decode_deltas(region, deltas);
  std::ranges::sort(decoded, {}, &LinkTotals::link);
  add_to_blocks(connection_, decoded);
  connection_.execute("DELETE FROM total_gains WHERE region = ?", region);
}

}  // namespace linnet::sql
