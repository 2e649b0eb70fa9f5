#include "backends/sqlite/clicks/total_blocks.hpp"

#include <array>

#include "base/varint.hpp"
#include "clicks/roll_up.hpp"

namespace linnet::sqlite {
namespace {

constexpr std::uint64_t links_in_block = 256;
using TotalBlock = std::array<ClickTotals, links_in_block>;

std::uint64_t block_of(LinkId link) { return static_cast<std::uint64_t>(link) / links_in_block; }
std::size_t place_of(LinkId link) { return static_cast<std::uint64_t>(link) % links_in_block; }

TotalBlock read_block(Connection& connection, std::uint64_t number) {
  TotalBlock block{};
  Query row = connection.query("SELECT totals FROM total_blocks WHERE block = ?", number);
  if (!row.next()) return block;
  VarintReader in(row.read<std::string_view>());
  for (ClickTotals& totals : block) totals = {in.read(), in.read()};
  return block;
}

void write_block(Connection& connection, std::uint64_t number, const TotalBlock& block) {
  VarintWriter out;
  for (const ClickTotals& totals : block) {
    out.write(totals.clicks);
    out.write(totals.bot_clicks);
  }
  connection.execute("INSERT INTO total_blocks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET totals = ?2", number,
                     Blob{out.bytes()});
}

}  // namespace

ClickTotals read_totals(Connection& connection, LinkId link) {
  return read_block(connection, block_of(link))[place_of(link)];
}

void add_to_totals(Connection& connection, std::span<const Click> clicks) {
  while (!clicks.empty()) {
    const std::uint64_t number = block_of(clicks.front().link.id);
    TotalBlock block = read_block(connection, number);
    for (const Click& click :
         take_while(clicks, [&](const Click& one) { return block_of(one.link.id) == number; }))
      block[place_of(click.link.id)].add(click);
    write_block(connection, number, block);
  }
}

void clear_totals(Connection& connection, LinkId link) {
  TotalBlock block = read_block(connection, block_of(link));
  block[place_of(link)] = {};
  write_block(connection, block_of(link), block);
}

}  // namespace linnet::sqlite
