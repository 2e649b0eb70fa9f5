#include "backends/sql/clicks/totals.hpp"

#include <map>
#include <set>

#include "backends/sql/clicks/total_blocks.hpp"
#include "base/varint.hpp"
#include "clicks/roll_up.hpp"

namespace linnet::sql {
namespace {

constexpr std::uint64_t links_in_region = 16'384;
/// A row of this size still fits in one page.
constexpr std::size_t most_gain_bytes = 4000;

std::uint64_t region_of(LinkId link) { return static_cast<std::uint64_t>(link) / links_in_region; }

void encode_gain(const LinkTotals& gain, VarintWriter& out) {
  out.write(static_cast<std::uint64_t>(gain.link) % links_in_region);
  out.write(gain.totals.clicks);
  out.write(gain.totals.bot_clicks);
}

/// What follows any damage is left out.
std::vector<LinkTotals> decode_gains(std::uint64_t region, std::string_view bytes) {
  std::vector<LinkTotals> gains;
  for (VarintReader in(bytes); !in.at_end();) {
    const LinkTotals gain{LinkId{region * links_in_region + in.read_below(links_in_region)},
                          {in.read(), in.read()}};
    if (in.failed()) break;
    gains.push_back(gain);
  }
  return gains;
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
  std::multimap<LinkId, ClickTotals*> wanted;
  for (std::size_t i = 0; i < links.size(); ++i) wanted.emplace(links[i], &all[i]);
  for (auto next = wanted.begin(); next != wanted.end();) {
    const std::uint64_t region = region_of(next->first);
    for (const auto& [link, gain] : decode_gains(region, stored_gains(region))) {
      for (auto [one, end] = wanted.equal_range(link); one != end; ++one) one->second->add(gain);
    }
    while (next != wanted.end() && region_of(next->first) == region) ++next;
  }
  return all;
}

void Totals::add(std::span<const Click> clicks) const {
  const std::vector<LinkTotals> gains = sum_by_link(clicks);
  if (adding_ == Adding::to_blocks) return add_to_blocks(connection_, gains);
  VarintWriter row;
  for (std::span<const LinkTotals> rest = gains; !rest.empty(); row.clear()) {
    const std::uint64_t region = region_of(rest.front().link);
    const auto its = take_while(rest, [&](const LinkTotals& one) { return region_of(one.link) == region; });
    const std::string earlier = stored_gains(region);
    // The new ones go first, so that damage to the row cannot hide them.
    for (const LinkTotals& gain : its) encode_gain(gain, row);
    row.write_bytes(earlier);
    if (row.bytes().size() > most_gain_bytes) {
      settle(region, row.bytes());
    } else {
      connection_.execute(
          "INSERT INTO total_gains VALUES (?1, ?2) ON CONFLICT (region) DO UPDATE SET gains = ?2", region,
          Blob{row.bytes()});
    }
  }
}

void Totals::set(std::span<const LinkTotals> totals) const {
  if (adding_ == Adding::to_gains) {
    std::set<std::uint64_t> regions;
    for (const LinkTotals& one : totals) regions.insert(region_of(one.link));
    for (const std::uint64_t region : regions) settle(region, stored_gains(region));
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
    settle(*region, stored_gains(*region));
}

std::string Totals::stored_gains(std::uint64_t region) const {
  return connection_.single<std::string>("SELECT gains FROM total_gains WHERE region = ?", region)
      .value_or("");
}

void Totals::settle(std::uint64_t region, std::string_view gains) const {
  std::vector<LinkTotals> decoded = decode_gains(region, gains);
  std::ranges::sort(decoded, {}, &LinkTotals::link);
  add_to_blocks(connection_, decoded);
  connection_.execute("DELETE FROM total_gains WHERE region = ?", region);
}

}  // namespace linnet::sql
