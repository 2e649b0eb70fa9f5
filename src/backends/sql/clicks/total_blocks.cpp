#include "backends/sql/clicks/total_blocks.hpp"

#include <fmt/ranges.h>

#include <map>

#include "base/bytes/varint.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet::sql {
namespace {

constexpr std::uint64_t links_in_block = 256;

std::uint64_t block_of(LinkId link) { return static_cast<std::uint64_t>(link) / links_in_block; }
std::size_t place_of(LinkId link) { return static_cast<std::uint64_t>(link) % links_in_block; }

/// One row of total_blocks. Its bytes are decoded only where they are used, since in a large store a fold
/// changes few of a block's links. It is quickest when the links are read in order.
class TotalBlock {
 public:
  /// What a damaged row lacks counts as zeros.
  void load(std::string_view stored) {
    VarintReader in(stored);
    in.skip(2 * links_in_block);
    bytes_ = in.failed() ? std::string(stored) + bytes_ : stored;
  }

  ClickTotals read(std::size_t place) {
    if (place < place_) place_ = offset_ = 0;
    VarintReader in(std::string_view(bytes_).substr(offset_));
    offset_ += in.skip(2 * (place - std::exchange(place_, place))).size();
    return {in.read(), in.read()};
  }

  /// Replaces the totals that `read` returned last.
  void replace(const ClickTotals& totals, VarintWriter& scratch) {
    scratch.clear();
    scratch.write(totals.clicks);
    scratch.write(totals.bot_clicks);
    const std::size_t size = VarintReader(std::string_view(bytes_).substr(offset_)).skip(2).size();
    bytes_.replace(offset_, size, scratch.bytes());
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_ = std::string(2 * links_in_block, '\0');
  /// The position of the last `read`: the link's index in the block, and the offset of its bytes.
  std::size_t place_ = 0;
  std::size_t offset_ = 0;
};

enum class Intent : std::uint8_t { read, change };

/// Calls `use` with each item, in order, and its link's totals. Many blocks are read at once, since each
/// statement may cross a network.
template <class Item, class LinkOf, class Use>
void with_totals(Connection& connection, std::span<const Item> items, Intent intent, const LinkOf& link_of,
                 const Use& use) {
  constexpr std::size_t blocks_at_once = 32;
  static const std::string sql = fmt::format("SELECT block, totals FROM total_blocks WHERE block IN ({})",
                                             fmt::join(std::vector(blocks_at_once, '?'), ", "));
  VarintWriter scratch;
  while (!items.empty()) {
    std::map<std::uint64_t, TotalBlock> blocks;
    std::array<Value, blocks_at_once> numbers;
    auto part = take_while(items, [&, last = ~std::uint64_t{0}](const Item& item) mutable {
      const std::uint64_t number = block_of(link_of(item));
      if (number == std::exchange(last, number) || blocks.contains(number)) return true;
      if (blocks.size() == blocks_at_once) return false;
      numbers.at(blocks.size()) = value_of(number);
      return blocks.try_emplace(number).second;
    });
    for (Query rows(connection.run(sql, numbers)); rows.next();) {
      TotalBlock& block = blocks[rows.read<std::uint64_t>()];
      block.load(rows.read<std::string_view>());
    }
    while (!part.empty()) {
      const LinkId link = link_of(part.front());
      TotalBlock& block = blocks.at(block_of(link));
      // NOLINTNEXTLINE(misc-const-correctness): only a use that reads leaves it as it is.
      ClickTotals totals = block.read(place_of(link));
      for (const Item& item : take_while(part, [&](const Item& one) { return link_of(one) == link; }))
        use(item, totals);
      if (intent == Intent::change) block.replace(totals, scratch);
    }
    if (intent == Intent::read) continue;
    for (const auto& [number, block] : blocks) {
      connection.execute(
          "INSERT INTO total_blocks VALUES (?1, ?2) ON CONFLICT (block) DO UPDATE SET totals = ?2", number,
          Blob{block.bytes()});
    }
  }
}

}  // namespace

std::vector<ClickTotals> read_blocks(Connection& connection, std::span<const LinkId> links) {
  std::vector<ClickTotals> all;
  with_totals(connection, links, Intent::read, std::identity(),
              [&](LinkId, const ClickTotals& totals) { all.push_back(totals); });
  return all;
}

void add_to_blocks(Connection& connection, std::span<const LinkTotals> deltas) {
  with_totals(
      connection, deltas, Intent::change, [](const LinkTotals& delta) { return delta.link; },
      [](const LinkTotals& delta, ClickTotals& stored) { stored.add(delta.totals); });
}

void write_blocks(Connection& connection, std::span<const LinkTotals> totals) {
  with_totals(
      connection, totals, Intent::change, [](const LinkTotals& one) { return one.link; },
      [](const LinkTotals& one, ClickTotals& stored) { stored = one.totals; });
}

std::vector<LinkTotals> list_blocks(Connection& connection, LinkId first) {
  constexpr std::size_t enough = 100'000;
  std::vector<LinkTotals> found;
  for (std::uint64_t next = block_of(first), before = next + 1; found.size() < enough && next != before;) {
    before = next;
    for (Query rows = connection.query(
             "SELECT block, totals FROM total_blocks WHERE block >= ? ORDER BY block LIMIT 400", next);
         rows.next();) {
      const auto block = rows.read<std::uint64_t>();
      next = block + 1;
      VarintReader in(rows.read<std::string_view>());
      for (std::uint64_t id = block * links_in_block; id < next * links_in_block; ++id) {
        const LinkTotals one{LinkId{id}, {in.read(), in.read()}};
        if (one.link >= first && one.totals != ClickTotals()) found.push_back(one);
      }
    }
  }
  return found;
}

}  // namespace linnet::sql
