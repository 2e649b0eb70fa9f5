#include "clicks/columns/click_columns.hpp"

#include <numeric>

#include "clicks/columns/checksum.hpp"

namespace linnet {
namespace {

/// No zstd frame starts with it.
constexpr char block_mark = 'C';

constexpr auto every_row = [] {
  std::array<std::uint16_t, ClickColumns::most_rows> rows{};
  std::iota(rows.begin(), rows.end(), std::uint16_t{0});
  return rows;
}();

}  // namespace

std::string ClickColumns::encode(std::span<const Click> clicks, const DictionaryWriter& dictionary) {
  VarintWriter out;
  out.write(block_mark);
  out.write(clicks.size());
  std::vector<std::uint64_t> numbers(clicks.size());
  const auto write = [&](const auto& field_of) {
    for (std::size_t row = 0; row < clicks.size(); ++row)
      numbers[row] = static_cast<std::uint64_t>(field_of(clicks[row]));
    PackedColumn::write(out, numbers);
  };
  write([](const Click& click) { return click.link.id; });
  write([](const Click& click) { return click.link.workspace; });
  write([](const Click& click) { return click.link.domain; });
  write([](const Click& click) { return click.at.time_since_epoch().count(); });
  write([](const Click& click) { return click.weight; });
  write([](const Click& click) { return click.visitor; });
  write([](const Click& click) { return click.is_bot; });
  write([](const Click& click) { return click.gaps; });
  for (const Trait trait : all_traits) {
    if (std::ranges::count(dictionary.traits(), trait) == 0) {
      PackedColumn::write(out, std::array<std::uint64_t, 1>{});
    } else {
      write([&](const Click& click) { return dictionary.index_of(trait, click.traits[trait]); });
    }
  }
  static_assert(checksum_bytes >= PackedColumn::padding);
  return with_checksum(out.bytes());
}

bool ClickColumns::is_block(std::string_view bytes) { return bytes.starts_with(block_mark); }

std::optional<ClickColumns> ClickColumns::open(std::string_view bytes) {
  const std::optional<std::string_view> content = is_block(bytes) ? without_checksum(bytes) : std::nullopt;
  if (!content) return std::nullopt;
  VarintReader in(content->substr(1));
  ClickColumns block{in.read_below(most_rows + 1)};
  for (PackedColumn* const column : {&block.links, &block.workspaces, &block.domains, &block.times,
                                     &block.weights, &block.visitors, &block.bots, &block.gaps})
    *column = PackedColumn::read(in, block.size);
  for (PackedColumn& column : block.traits.values) column = PackedColumn::read(in, block.size);
  if (in.failed() || !in.at_end()) return std::nullopt;
  return block;
}

RowList::RowList(const ClickColumns& block, const Scope& scope, const Period& period)
    : rows_(every_row), size_(block.size) {
  keep_equal(block.workspaces, static_cast<std::uint64_t>(scope.workspace));
  if (scope.domain) keep_equal(block.domains, static_cast<std::uint64_t>(*scope.domain));
  if (scope.links && !empty()) {
    // The rows and the scope's links are both in rising order.
    const std::vector<LinkId>& links = *scope.links;
    auto next = links.begin();
    keep([&](std::size_t row) {
      const LinkId link{block.links[row]};
      if (next != links.end() && *next < link) next = std::lower_bound(next, links.end(), link);
      return next != links.end() && *next == link;
    });
  }
  if (empty()) return;
  // A block's rows are all of one day.
  const Day day = day_of(block.at(0));
  if (period.from > day || period.to < day + std::chrono::days(1))
    keep([&](std::size_t row) { return period.contains(block.at(row)); });
}

void RowList::keep_equal(const PackedColumn& column, std::uint64_t wanted) {
  if (!column.is_constant()) {
    keep([=](std::size_t row) { return column[row] == wanted; });
  } else if (column.bound() != wanted) {
    size_ = 0;
  }
}

}  // namespace linnet
