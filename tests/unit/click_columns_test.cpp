#include "clicks/columns/click_columns.hpp"

#include <gtest/gtest.h>

#include <random>

#include "backends/sqlite/connection.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

TEST(PackedColumn, GivesBackNumbersOfEveryWidth) {
  std::mt19937_64 random(1);
  for (unsigned width = 0; width <= 64; ++width) {
    const std::uint64_t mask = width == 0 ? 0 : ~std::uint64_t{0} >> (64 - width);
    const std::uint64_t least = width == 64 ? 0 : 1000;
    std::vector<std::uint64_t> numbers{least, least + mask};
    while (numbers.size() < 37) numbers.push_back(least + (random() & mask));
    VarintWriter out;
    PackedColumn::write(out, numbers);
    const std::string bytes = std::string(out.bytes()).append(PackedColumn::padding, '\xff');
    VarintReader in(bytes);
    const PackedColumn column = PackedColumn::read(in, numbers.size());
    for (std::size_t row = 0; row < numbers.size(); ++row) ASSERT_EQ(column[row], numbers[row]) << width;
  }
}

class Columns : public testing::Test {
 protected:
  Columns() {
    for (std::uint32_t i = 1; i <= 100; ++i) {
      Click& click =
          batch.clicks.emplace_back(link_ref(i), scratch.clock.now() + Seconds(i), i, Visitor{i}, i % 9 == 0);
      click.traits[Trait::country] = batch.labels.of(i % 2 == 0 ? "DE" : "");
    }
  }

  Scratch scratch;
  ClickBatch batch;
};

TEST_F(Columns, ABlockWithAnyByteChangedIsRefused) {
  const std::string bytes = ClickColumns::encode(batch.clicks, DictionaryWriter(batch.labels, batch.clicks));
  ASSERT_TRUE(ClickColumns::open(bytes));
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string damaged = bytes;
    damaged[place] ^= 1;
    ASSERT_FALSE(ClickColumns::open(damaged)) << place;
    ASSERT_FALSE(ClickColumns::open(std::string_view(bytes).substr(0, place))) << place;
  }
}

TEST_F(Columns, ADictionaryOfAnySizeComesBackOrIsRefused) {
  for (const std::size_t length : {10, 5000}) {
    for (Click& click : batch.clicks)
      click.traits[Trait::variant] = batch.labels.of(std::to_string(click.weight).append(length, 'x'));
    std::string bytes = DictionaryWriter(batch.labels, batch.clicks).encode();
    EXPECT_EQ(must(Dictionary::decode(bytes)).values(Trait::variant)[7], "7" + std::string(length, 'x'));
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_FALSE(Dictionary::decode(bytes));
  }
}

TEST_F(Columns, ASegmentWhoseDictionaryIsDamagedIsNeitherMisreadNorDeleted) {
  const auto store = open_sqlite_clicks(scratch);
  must(store->fold(shipment_of(batch)));
  const std::uint64_t clicks = stats_of(*store, {first_workspace}).totals.clicks;
  sqlite::FileConnection file(scratch.path("clicks.db"));
  const std::string sound = file.single<std::string>("SELECT labels FROM dictionaries").value_or("");
  file.execute("UPDATE dictionaries SET labels = x'00'");
  must(store->fold(shipment_of(batch)));
  tidy_up(*store, scratch.clock.now() + Days(2));
  EXPECT_EQ(stats_of(*store, {first_workspace}).totals.clicks, clicks);

  file.execute("UPDATE dictionaries SET labels = ? WHERE labels = x'00'", sql::Blob{sound});
  EXPECT_EQ(stats_of(*store, {first_workspace}).totals.clicks, 2 * clicks);
}

}  // namespace
}  // namespace linnet::test
