// Segments that were stored before clicks had gaps, cells and columns.

#include <gtest/gtest.h>

#include "backends/sqlite/connection.hpp"
#include "base/bytes/compression.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

struct EarlyRow {
  std::uint64_t weight;
  std::string country;
  std::string device;
};

/// A batch of format 1, whose rows are people's clicks on link 1 at one time, with no visitors.
std::string early_batch(Instant at, const std::vector<EarlyRow>& rows) {
  VarintWriter out;
  const auto column = [&](const auto& number_of) {
    for (std::size_t row = 0; row < rows.size(); ++row) out.write(number_of(row));
  };
  const auto steps_to = [&](std::uint64_t value) {
    column([&](std::size_t row) { return row == 0 ? value * 2 : 0; });
  };
  out.write(1);
  out.write(rows.size());
  steps_to(1);
  for (std::size_t owners = 0; owners < rows.size(); ++owners) {
    out.write(static_cast<std::uint64_t>(first_workspace));
    out.write(static_cast<std::uint64_t>(default_domain));
  }
  steps_to(at.time_since_epoch().count());
  column([&](std::size_t row) { return rows[row].weight * 2; });
  out.write(2 + rows.size() * 2);
  out.write_text("");
  out.write_text("Firefox");
  for (const EarlyRow& row : rows) {
    out.write_text(row.country);
    out.write_text(row.device);
  }
  constexpr std::size_t early_traits = 7;
  out.write(early_traits);
  for (const Trait trait : std::span(all_traits).first(early_traits)) {
    column([&](std::size_t row) -> std::uint64_t {
      if (trait == Trait::country || trait == Trait::device)
        return 2 + row * 2 + (trait == Trait::device ? 1 : 0);
      return trait == Trait::browser ? 1 : 0;
    });
  }
  // No sketches, and no missed codes.
  out.write(0);
  out.write(0);
  return compress(out.bytes()).append(rows.size() * sizeof(Visitor), '\0');
}

class EarlySegments : public testing::Test {
 protected:
  void add_segment(Instant at, Grain grain, const std::vector<EarlyRow>& rows,
                   const std::vector<EarlyRow>& overview) {
    sqlite::FileConnection file(scratch.path("clicks.db"));
    const auto id = file.single<std::int64_t>(
        "INSERT INTO segments (day, grain, earliest, latest, bytes) VALUES (?1, ?2, ?3, ?3, 100) RETURNING "
        "id",
        day_of(at), grain, at);
    file.execute("INSERT INTO blocks VALUES (NULL, ?1, 1, 1, ?2, ?2, ?3)", id, at,
                 sql::Blob{early_batch(at, rows)});
    file.execute("INSERT INTO overviews VALUES (?, ?, 0, ?, ?, x'')", id, first_workspace, default_domain,
                 sql::Blob{early_batch(at, overview)});
  }

  Result<Stats> filtered(const std::vector<std::pair<Trait, std::string_view>>& values) {
    StatsQuery query{{first_workspace}, all_time, {Instant()}};
    for (const auto& [trait, value] : values) must(query.filter.add(trait, value));
    return store->stats(query).wait();
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = open_sqlite_clicks(scratch);
  const Instant at = day_of(scratch.clock.now()) + Hours(9);
  const std::vector<EarlyRow> truth{{1, "DE", "mobile"}, {1, "US", "desktop"}};
  /// The same sums, with the values paired the other way.
  const std::vector<EarlyRow> dealt{{1, "DE", "desktop"}, {1, "US", "mobile"}};
};

TEST_F(EarlySegments, RawOnesAreCrossedExactlyAsTheyAreConvertedAndAged) {
  add_segment(at, Grain::raw, truth, dealt);
  for (const int days : {-1, 1, 40}) {
    SCOPED_TRACE(days);
    if (days > 0) tidy_up(*store, at + Days(days));
    EXPECT_EQ(share_of(must(filtered({})), Trait::browser, "Firefox"), 2);
    EXPECT_EQ(must(filtered({})).gaps, (GapCounts{.no_campaign = 2}));
    EXPECT_EQ(must(filtered({{Trait::country, "DE"}, {Trait::device, "mobile"}})).totals.clicks, 1);
    EXPECT_EQ(must(filtered({{Trait::country, "DE"}, {Trait::device, "desktop"}})).totals.clicks, 0);
    EXPECT_EQ(error_of(filtered({{Trait::utm_source, "mail"}})).answerable_from,
              days < 30 ? at + Milliseconds(1) : at + Hours(15));
  }
  EXPECT_EQ(sqlite::FileConnection(scratch.path("clicks.db"))
                .single<int>("SELECT count(*) FROM segments WHERE gaps IS NULL"),
            0);
}

TEST_F(EarlySegments, ARollUpKeepsItsSumsAndTakesNoFilterEvenOnceItIsMergedWithCells) {
  add_segment(at, Grain::quarter_hour, dealt, dealt);
  ClickBatch late;
  late.clicks.emplace_back(link_ref(1), at).traits[Trait::country] = late.labels.of("DE");
  for (const std::uint64_t germans : {1, 2}) {
    EXPECT_EQ(share_of(must(filtered({})), Trait::country, "DE"), germans);
    EXPECT_EQ(share_of(must(filtered({})), Trait::device, "mobile"), 1);
    EXPECT_EQ(error_of(filtered({{Trait::country, "DE"}})).answerable_from, at + Hours(15));
    must(store->fold(shipment_of(late)));
    tidy_up(*store, at + Days(40));
  }
}

}  // namespace
}  // namespace linnet::test
