#include "backends/sqlite/database_file.hpp"
#include "backends/sqlite/stores.hpp"

namespace linnet::sqlite {
namespace {

class SqliteOutbox final : public Outbox {
 public:
  SqliteOutbox(std::unique_ptr<sql::Database> database, Metrics& metrics)
      : backlog_(metrics.gauge("linnet_outbox_batches", "Batches of clicks that wait in the outbox.")),
        database_(std::move(database)) {}

  Future<Result<>> append(std::string batch, std::uint64_t most_bytes) override {
    return database_->write([this, batch = std::move(batch), most_bytes](Connection& connection) -> Result<> {
      const auto size = connection.single<std::uint64_t>(
          "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size WHERE EXISTS (SELECT 1 "
          "FROM batches)");
      if (size >= most_bytes) return unavailable("The outbox has reached clicks.outbox_mb.");
      connection.execute("INSERT INTO batches (run, batch) VALUES (?, ?)", run_, Blob{batch});
      measure(connection);
      return Done{};
    });
  }

  Future<Result<Shipment>> oldest(std::size_t bytes) override {
    return database_->scan([bytes](Connection& connection) -> Result<Shipment> {
      Shipment shipment;
      Query rows = connection.query("SELECT run, sequence, batch FROM batches ORDER BY sequence");
      for (std::size_t taken = 0; (shipment.has_more = rows.next()) && taken < bytes;) {
        const auto run = rows.read<std::uint64_t>();
        if (!shipment.batches.empty() && run != shipment.run) break;
        shipment.run = run;
        shipment.batches.push_back({rows.read<std::uint64_t>(), rows.read<std::string>()});
        taken += shipment.batches.back().bytes.size();
      }
      return shipment;
    });
  }

  Future<Result<>> remove_through(std::uint64_t sequence) override {
    return database_->write([this, sequence](Connection& connection) {
      connection.execute("DELETE FROM batches WHERE sequence <= ?", sequence);
      measure(connection);
      return Result<>();
    });
  }

  Future<Result<>> scrub() override {
    return database_->write([](Connection& connection) {
      connection.ask_for_empty_log();
      return Result<>();
    });
  }

 private:
  void measure(Connection& connection) {
    backlog_.set(
        connection
            .single<std::int64_t>(
                "SELECT (SELECT max(sequence) FROM batches) - (SELECT min(sequence) FROM batches) + 1")
            .value_or(0));
  }

  Meter& backlog_;
  std::uint64_t run_ = random_number();
  std::unique_ptr<sql::Database> database_;
};

}  // namespace

Result<std::unique_ptr<Outbox>> open_outbox(const std::string& path, const Log& log, Metrics& metrics) {
  TRY_ASSIGN(
      auto database,
      open_database({.name = "outbox", .path = path, .schema = outbox_schema(), .syncs_commits = false}, log,
                    metrics));
  return std::make_unique<SqliteOutbox>(std::move(database), metrics);
}

}  // namespace linnet::sqlite
