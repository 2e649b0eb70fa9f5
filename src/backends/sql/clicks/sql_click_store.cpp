#include "backends/sql/clicks/fold.hpp"
#include "backends/sql/clicks/misses.hpp"
#include "backends/sql/clicks/queries.hpp"
#include "backends/sql/clicks/segment_reader.hpp"
#include "backends/sql/clicks/total_blocks.hpp"
#include "backends/sql/clicks/upkeep.hpp"
#include "backends/sql/side_stores.hpp"

namespace linnet::sql {
namespace {

std::optional<SipKey> stored_key(Connection& connection, Day day) {
  const auto bytes = connection.single<std::string>("SELECT key FROM visitor_keys WHERE day = ?", day);
  SipKey key{};
  if (!bytes || bytes->size() != key.size()) return std::nullopt;
  std::ranges::copy(*bytes, key.begin());
  return key;
}

class SqlClickStore final : public SegmentStore {
 public:
  SqlClickStore(std::unique_ptr<Database> database, Adding adding, const Log& log)
      : adding_(adding), log_(log), database_(std::move(database)) {}

  Future<Result<std::uint64_t>> fold(Shipment shipment) override {
    return database_->write([this, shipment = std::move(shipment)](Connection& connection) {
      return Result<std::uint64_t>(fold_shipment(segments(connection), {connection, adding_}, shipment));
    });
  }

  Future<Result<bool>> tidy(Retention retention, Instant now) override {
    return database_->write([this, retention, now](Connection& connection) {
      return Result<bool>(tidy_step(segments(connection), retention, now));
    });
  }

  Future<Result<>> erase(std::vector<LinkId> links, Instant now) override {
    constexpr std::size_t links_at_once = 2000;
    std::span<const LinkId> part;
    const auto start = [&](Connection& connection) {
      Totals(connection, adding_).clear(part);
      start_erasing(connection, part, now);
      return Result<bool>(true);
    };
    const auto step = [&](Connection& connection) { return Result<bool>(erase_step(segments(connection))); };
    Result<bool> has_more = true;
    for (std::span<const LinkId> rest = links; has_more && !rest.empty(); rest = rest.subspan(part.size())) {
      part = rest.first(std::min(rest.size(), links_at_once));
      has_more = co_await database_->write(start);
    }
    while (has_more && *has_more) has_more = co_await database_->write(step);
    CO_TRY(has_more);
    co_return Done{};
  }

  /// Tries a read before a write, so that after a restart a stored key does not wait behind a fold.
  Future<Result<SipKey>> agree_on_key(Day day, SipKey proposal) override {
    const auto read = [&](Connection& connection) {
      return Result<std::optional<SipKey>>(stored_key(connection, day));
    };
    const auto propose = [&](Connection& connection) -> Result<SipKey> {
      if (const auto earlier = stored_key(connection, day)) return *earlier;
      const std::string bytes(proposal.begin(), proposal.end());
      connection.execute("INSERT INTO visitor_keys VALUES (?1, ?2) ON CONFLICT (day) DO UPDATE SET key = ?2",
                         day, Blob{bytes});
      return proposal;
    };
    CO_TRY_ASSIGN(const auto stored, co_await database_->read(read));
    if (const std::optional<SipKey>& key = stored) co_return *key;
    co_return co_await database_->write(propose);
  }

  Future<Result<std::vector<ClickTotals>>> totals(std::vector<LinkId> links) override {
    return database_->read([this, links = std::move(links)](Connection& connection) {
      return Result<std::vector<ClickTotals>>(Totals(connection, adding_).read(links));
    });
  }

  Future<Result<Stats>> stats(StatsQuery query) override {
    return database_->scan([this, query = std::move(query)](Connection& connection) {
      return read_stats(segments(connection), query);
    });
  }

  Future<Result<std::vector<Share<LinkId>>>> top(Scope scope, Period period, std::size_t limit,
                                                 ClickFilter filter) override {
    return database_->scan(
        [this, scope = std::move(scope), period, limit, filter = std::move(filter)](Connection& connection) {
          return read_top(segments(connection), scope, period, limit, filter);
        });
  }

  Future<Result<CommonValues>> common_values(CommonValuesQuery query) override {
    return database_->scan([this, query = std::move(query)](Connection& connection) {
      return Result<CommonValues>(read_common_values(segments(connection), query));
    });
  }

  Future<Result<Page<DecodedClick>>> raw_clicks(RawQuery query) override {
    return database_->scan([this, query = std::move(query)](Connection& connection) {
      return read_raw_clicks(segments(connection), query);
    });
  }

  Future<Result<MissedCodes>> missed_codes(DomainId domain, Period period, std::size_t limit) override {
    return database_->scan([domain, period, limit](Connection& connection) {
      return Result<MissedCodes>(read_misses(connection, domain, period, limit));
    });
  }

  Future<Result<>> forget_misses(DomainId domain) override {
    return database_->write([domain](Connection& connection) {
      connection.execute("DELETE FROM misses WHERE domain_id = ?", domain);
      connection.ask_for_empty_log();
      return Result<>();
    });
  }

  Future<Result<std::uint64_t>> fold_mark(std::uint64_t run) override {
    return database_->read(
        [run](Connection& connection) { return Result<std::uint64_t>(read_fold_mark(connection, run)); });
  }

  Future<Result<>> set_totals(std::vector<LinkTotals> totals) override {
    return database_->write([this, totals = std::move(totals)](Connection& connection) {
      Totals(connection, adding_).set(totals);
      return Result<>();
    });
  }

  Future<Result<>> drop_expired(Retention retention, Instant now) override {
    return database_->write([retention, now](Connection& connection) {
      drop_expired_rows(connection, retention, now);
      return Result<>();
    });
  }

  Future<Result<>> settle_totals() override {
    return database_->write([this](Connection& connection) {
      Totals(connection, adding_).settle_all();
      return Result<>();
    });
  }

  Future<Result<std::vector<std::uint64_t>>> segment_ids() override {
    return database_->scan([](Connection& connection) {
      Result<std::vector<std::uint64_t>> ids;
      for (Query rows = connection.query("SELECT id FROM segments ORDER BY id"); rows.next();)
        ids->push_back(rows.read<std::uint64_t>());
      return ids;
    });
  }

  Future<Result<ClickBatch>> read_segment(std::uint64_t id) override {
    return database_->scan([this, id](Connection& connection) {
      const Segments all = segments(connection);
      Result<ClickBatch> batch;
      for (const Segment& segment : all.select("WHERE id = ?", id)) {
        SegmentReader reader(all, segment);
        for (const Block& block : all.blocks(segment, std::nullopt)) reader.load(block, *batch);
      }
      return batch;
    });
  }

  Future<Result<std::vector<LinkTotals>>> totals_from(LinkId first) override {
    return database_->scan([first](Connection& connection) {
      return Result<std::vector<LinkTotals>>(list_blocks(connection, first));
    });
  }

  Future<Result<>> remove_segments(std::vector<std::uint64_t> ids) override {
    return database_->write([this, ids = std::move(ids)](Connection& connection) {
      for (const std::uint64_t id : ids) {
        const Segment segment{static_cast<std::int64_t>(id)};
        ClickBatch rows;
        segments(connection).take(segment, rows);
        connection.execute(
            "INSERT INTO unread_batches SELECT -segment_id, id, batch FROM blocks WHERE segment_id = ?", id);
        segments(connection).remove(segment);
      }
      connection.ask_for_empty_log();
      return Result<>();
    });
  }

 private:
  Segments segments(Connection& connection) { return {connection, log_, undecodable_}; }

  Adding adding_;
  const Log& log_;
  Undecodable undecodable_;
  std::unique_ptr<Database> database_;
};

}  // namespace

std::unique_ptr<SegmentStore> make_click_store(std::unique_ptr<Database> database, Adding adding,
                                               const Log& log) {
  return std::make_unique<SqlClickStore>(std::move(database), adding, log);
}

}  // namespace linnet::sql
