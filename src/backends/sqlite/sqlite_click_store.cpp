#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>

#include "backends/sqlite/database.hpp"
#include "backends/sqlite/stores.hpp"
#include "base/varint.hpp"
#include "clicks/click_batch.hpp"

namespace linnet::sqlite {
namespace {

constexpr std::uint64_t links_in_block = 256;
using TotalBlock = std::array<ClickTotals, links_in_block>;

TotalBlock read_block(Connection& connection, std::uint64_t number) {
  TotalBlock block{};
  Query row = connection.query("SELECT totals FROM total_blocks WHERE block = ?", number);
  if (!row.next()) return block;
  VarintReader in(row.read<std::string_view>());
  for (ClickTotals& totals : block) totals = {in.read(), in.read()};
  return block;
}

void add_to_block(Connection& connection, std::uint64_t number, const std::vector<const Click*>& clicks) {
  TotalBlock block = read_block(connection, number);
  for (const Click* const click : clicks) {
    ClickTotals& totals = block.at(static_cast<std::uint64_t>(click->link) % links_in_block);
    (click->is_bot ? totals.bot_clicks : totals.clicks) += click->weight;
  }
  VarintWriter out;
  for (const ClickTotals& totals : block) {
    out.write(totals.clicks);
    out.write(totals.bot_clicks);
  }
  connection.execute("INSERT INTO total_blocks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET totals = ?2", number,
                     Blob{out.bytes()});
}

class SqliteClickFile final : public ClickFile {
 public:
  SqliteClickFile(std::unique_ptr<Database> database, const Log& log)
      : log_(log), database_(std::move(database)) {}

  Future<Result<>> append(std::string batch) override {
    return database_->write([batch = std::move(batch)](Connection& connection) {
      connection.execute("INSERT INTO outbox (batch) VALUES (?)", Blob{batch});
      return Result<>();
    });
  }

  Future<Result<Shipment>> oldest(std::size_t bytes) override {
    return database_->scan([bytes](Connection& connection) -> Result<Shipment> {
      Shipment shipment{connection.single<std::uint64_t>("SELECT id FROM outbox_identity").value_or(0)};
      Query rows = connection.query("SELECT sequence, batch FROM outbox ORDER BY sequence");
      for (std::size_t taken = 0; (shipment.has_more = rows.next()) && taken < bytes;) {
        shipment.batches.push_back({rows.read<std::uint64_t>(), rows.read<std::string>()});
        taken += shipment.batches.back().bytes.size();
      }
      return shipment;
    });
  }

  Future<Result<>> remove_through(std::uint64_t sequence) override {
    return database_->write([sequence](Connection& connection) {
      connection.execute("DELETE FROM outbox WHERE sequence <= ?", sequence);
      return Result<>();
    });
  }

  Future<Result<std::uint64_t>> fold(Shipment shipment) override {
    return database_->write([this, shipment = std::move(shipment)](Connection& connection) {
      return Result<std::uint64_t>(fold_batches(connection, shipment));
    });
  }

  Future<Result<std::vector<ClickTotals>>> totals(std::vector<LinkId> links) override {
    return database_->read([links = std::move(links)](Connection& connection) {
      Result<std::vector<ClickTotals>> totals;
      for (const LinkId link : links) {
        const auto id = static_cast<std::uint64_t>(link);
        totals->push_back(read_block(connection, id / links_in_block).at(id % links_in_block));
      }
      return totals;
    });
  }

 private:
  std::uint64_t fold_batches(Connection& connection, const Shipment& shipment) const {
    std::uint64_t mark =
        connection
            .single<std::uint64_t>("SELECT sequence FROM fold_marks WHERE outbox_id = ?", shipment.outbox_id)
            .value_or(0);
    std::uint64_t count = 0;
    std::vector<std::vector<Click>> decoded;
    absl::flat_hash_map<std::uint64_t, std::vector<const Click*>> by_block;
    for (const Shipment::Batch& batch : shipment.batches) {
      if (batch.sequence <= mark) continue;
      mark = batch.sequence;
      auto clicks = decode_batch(batch.bytes);
      if (!clicks) {
        log_.error("{} It is being left out of the totals.", clicks.error().message);
        continue;
      }
      for (const Click& click : decoded.emplace_back(std::move(*clicks))) {
        by_block[static_cast<std::uint64_t>(click.link) / links_in_block].push_back(&click);
        count += click.weight;
      }
    }
    std::vector<std::uint64_t> numbers;
    numbers.reserve(by_block.size());
    for (const auto& [number, clicks] : by_block) numbers.push_back(number);
    std::ranges::sort(numbers);
    for (const std::uint64_t number : numbers) add_to_block(connection, number, by_block[number]);
    connection.execute("REPLACE INTO fold_marks VALUES (?, ?)", shipment.outbox_id, mark);
    return count;
  }

  const Log& log_;
  std::unique_ptr<Database> database_;
};

}  // namespace

Result<std::unique_ptr<ClickFile>> open_click_file(const std::string& path, const Log& log,
                                                   Metrics& metrics) {
  auto database = Database::open({"click", path, clicks_schema(), false, Priority::low}, log, metrics);
  if (!database) return database.error();
  return std::make_unique<SqliteClickFile>(std::move(*database), log);
}

}  // namespace linnet::sqlite
