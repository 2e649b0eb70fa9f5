#include "backends/postgres/move_in.hpp"

#include "backends/postgres/links/claim_table.hpp"
#include "backends/postgres/links/link_table.hpp"
#include "backends/postgres/schema.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "backends/sql/links/code_scheme.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::postgres {
namespace {

struct Table {
  std::string name;
  std::string columns;
  /// For each column: i for an integer or NULL, t for text, and b for bytes.
  std::string kinds;
  bool has_sequence = false;
};

/// All but `links` and `claims`, whose rows have more columns here.
std::vector<Table> link_tables() {
  return {
      {"archives", "id, links", "ib", true},
      {"archived_links", "link_id, archive_id", "ii"},

      {"audit", fmt::format("id, {}", sql::audit_columns), "iiiitiitt", true},
      {"account_records", "kind, id, fields", "tit"},
      {"account_index", "kind, lookup, id", "tti"},
      {"sessions", "token_hash, id, user_id, expires_at, provider_session, fields", "tiiitt"},
      {"reports", "id, link_id, at, source, reason, resolution, destinations", "iiitttt", true},
      {"certificates", "name, serial, record", "tit"},
      {"scans", "link_id, fingerprint, verdict, recheck_at", "iiii"},
      {"banned_hosts", "link_id, host_hash", "ii"},
      {"job_marks", "job, mark", "ti"},
      {"webhook_marks", "webhook_id, audit_id", "ii"},
      {"deliveries", "id, webhook_id, attempts, due_at, last_error, body, nonce, audit_id", "iiiittii", true},
      {"store",
       "code_generator, code_alphabet, code_length, ignores_case, code_key, next_id, accounts_version, "
       "next_record_id",
       "iiiibiii"}};
}

std::vector<Table> click_tables() {
  return {{"fold_marks", "run, sequence", "ii"},
          {"total_blocks", "block, totals", "ib"},
          {"segments", "id, day, grain, earliest, latest, bytes, gaps", "iiiiiii", true},
          {"dictionaries", "segment_id, labels", "ib"},
          {"blocks", "id, segment_id, first_link, last_link, earliest, latest, batch", "iiiiiib", true},
          {"overviews", "segment_id, workspace_id, link_id, domain_id, batch, link_counts", "iiiibb"},
          {"erasures", "link_id, erased_at, next_segment", "iii"},
          {"misses", "day, domain_id, code, visits", "iibi"},
          {"unread_batches", "run, sequence, batch", "iib"},
          {"visitor_keys", "day, key", "ib"}};
}

/// The values end with the row.
std::vector<sql::Value> read_row(Query& row, std::string_view kinds) {
  std::vector<sql::Value> values;
  for (const char kind : kinds) {
    if (kind == 'i') {
      values.push_back(row.skip_null() ? sql::Value() : row.read<std::int64_t>());
    } else {
      const auto bytes = row.read<std::string_view>();
      values.push_back(kind == 't' ? sql::Value(bytes) : Blob{bytes});
    }
  }
  return values;
}

/// The same for the same rows, in any order.
struct Checksum {
  std::uint64_t rows = 0;
  std::uint64_t sum = 0;

  /// Says how many bytes the row has.
  std::size_t add(std::span<const sql::Value> row) {
    std::string bytes;
    for (const sql::Value& value : row) {
      if (const auto* const integer = std::get_if<std::int64_t>(&value))
        append_integer(bytes, *integer, sizeof *integer);
      if (const auto* const text = std::get_if<std::string_view>(&value)) bytes += *text;
      if (const auto* const blob = std::get_if<Blob>(&value)) bytes += blob->bytes;
      append_integer(bytes, std::ssize(bytes), 4);
    }
    ++rows;
    sum += quick_hash(bytes);
    return bytes.size();
  }

  bool operator==(const Checksum&) const = default;
};

class Mover {
 public:
  Mover(Connection& target, const CodeScheme& scheme, const ShowProgress& progress)
      : target_(target), links_(scheme, 0, read_identity(target)), progress_(progress) {}

  void move_links(Connection& source) {
    move_decoded<sql::LinkRow>(
        source, "links", sql::row_columns, sql::read_row,
        [](const sql::LinkRow& row) {
          return encode_record(row.link, RecordScope::whole) + static_cast<char>(row.form);
        },
        [&](std::span<const sql::LinkRow> rows) { links_.insert_rows(target_, rows); });
  }

  void move_claims(Connection& source) {
    using Row = std::pair<ClaimKey, NameClaim>;
    move_decoded<Row>(
        source, "claims", fmt::format("{}, {}", sql::claim_key_columns, sql::claim_columns),
        [](Query& row) { return Row{sql::read_claim_key(row), sql::read_claim(row)}; },
        [](const Row& row) {
          const auto& [key, claim] = row;
          return fmt::format("{} {} {} {} {} {} {} {} {}", static_cast<int>(key.kind), key.scope, key.name,
                             key.item, static_cast<std::uint64_t>(claim.workspace),
                             static_cast<std::uint64_t>(claim.link),
                             claim.lapses_at.time_since_epoch().count(), claim.fingerprint, claim.answer);
        },
        [&](std::span<const Row> rows) { write_claims(target_, {rows.begin(), rows.end()}); });
  }

  void move(Connection& source, const Table& table) {
    const auto total = source.single<std::uint64_t>("SELECT count(*) FROM " + table.name).value_or(0);
    const Checksum copied = copy(source, table, total);
    verify(table, total, copied, [&](Query& row, Checksum& sum) { sum.add(read_row(row, table.kinds)); });
    if (table.has_sequence) {
      // An id whose row is gone is not given again either.
      const auto last =
          source.single<std::int64_t>(fmt::format("SELECT max(coalesce(max(id), 0), coalesce((SELECT seq "
                                                  "FROM sqlite_sequence WHERE name = '{0}'), 0)) FROM {0}",
                                                  table.name));
      target_.execute("SELECT setval(pg_get_serial_sequence(?, 'id'), ? + 1, false)", table.name, last);
    }
  }

 private:
  static Query select_all(Connection& connection, const Table& table) {
    return connection.query(fmt::format("SELECT {} FROM {}", table.columns, table.name));
  }

  /// Hands each row to `take`, which gives its size, and has `send` called for every few megabytes.
  template <class Take, class Send>
  void in_parts(Query rows, const Table& table, std::uint64_t total, const Take& take, const Send& send) {
    constexpr std::size_t bytes_at_once = std::size_t{2} << 20;
    std::uint64_t done = 0;
    for (bool has_more = true; has_more;) {
      for (std::size_t bytes = 0; bytes < bytes_at_once && (has_more = rows.next()); ++done)
        bytes += take(rows);
      send();
      target_.query("SELECT 1").next();
      progress_("Copying " + table.name, done, total);
    }
  }

  Checksum copy(Connection& source, const Table& table, std::uint64_t total) {
    Checksum checksum;
    Columns part;
    const auto take = [&](Query& row) {
      const std::vector<sql::Value> values = read_row(row, table.kinds);
      part.add_row(values);
      return checksum.add(values);
    };
    in_parts(select_all(source, table), table, total, take, [&] {
      std::exchange(part, {}).insert(target_, fmt::format("{} ({})", table.name, table.columns));
    });
    return checksum;
  }

  /// For a table whose rows are decoded on the way. `as_bytes` gives what a row is verified by.
  template <class Row, class Read, class AsBytes, class Write>
  void move_decoded(Connection& source, std::string name, std::string_view columns, const Read& read,
                    const AsBytes& as_bytes, const Write& write) {
    const Table table{std::move(name), std::string(columns)};
    const auto total = source.single<std::uint64_t>("SELECT count(*) FROM " + table.name).value_or(0);
    const auto add = [&](const Row& row, Checksum& sum) {
      const std::string bytes = as_bytes(row);
      return sum.add(std::array{sql::value_of(bytes)});
    };
    Checksum copied;
    std::vector<Row> part;
    in_parts(
        select_all(source, table), table, total,
        [&](Query& row) { return add(part.emplace_back(read(row)), copied); },
        [&] { write(std::exchange(part, {})); });
    verify(table, total, copied, [&](Query& row, Checksum& sum) { add(read(row), sum); });
  }

  /// Reads the table back, and then has the planner's statistics gathered.
  template <class Add>
  void verify(const Table& table, std::uint64_t total, const Checksum& copied, const Add& add) {
    Checksum checksum;
    target_.execute(fmt::format("DECLARE copied CURSOR FOR SELECT {} FROM {}", table.columns, table.name));
    for (bool has_more = true; has_more;) {
      has_more = false;
      for (Query rows = target_.query("FETCH 1000 FROM copied"); rows.next(); has_more = true)
        add(rows, checksum);
      progress_("Verifying " + table.name, checksum.rows, total);
    }
    target_.execute("CLOSE copied");
    if (checksum != copied)
      throw Failure(fmt::format("the table {} did not read back as it was written", table.name));
    target_.execute("ANALYZE " + table.name);
  }

  Connection& target_;
  LinkTable links_;
  const ShowProgress& progress_;
};

}  // namespace

Result<> move_in(const MoveSource& source, const std::string& url, const ShowProgress& progress) try {
  TRY_ASSIGN(const auto scheme, sql::read_scheme(source.links));
  TRY(migrate(url));

  ServerConnection target(one_off_server(url));
  target.begin_long_write();
  target.execute(link_write_lock);
  if (target.single<int>("SELECT count(*) FROM store") != 0)
    return invalid(
        "That database has Linnet's data already, so nothing was moved. Move into a new, empty one.");
  target.execute("DELETE FROM account_records");
  target.execute("DELETE FROM account_index");

  Mover mover(target, scheme.value_or(CodeScheme()), progress);
  mover.move_links(source.links);
  mover.move_claims(source.links);
  for (const Table& table : link_tables()) mover.move(source.links, table);
  for (const Table& table : click_tables()) mover.move(source.clicks, table);
  // The files may be a snapshot, so the first lease steps here as it would have there.
  target.execute("UPDATE store SET leased_at = NULL");
  if (!source.admin_key_digest.empty())
    target.execute("UPDATE store SET admin_key_digest = ?", Blob{source.admin_key_digest});
  target.execute(link_write_lock);
  target.commit();
  return Done{};
} catch (const Failure& failure) {
  return unavailable("The move failed: {}. The embedded data is as it was, and the move can be run again.",
                     failure.what());
}

}  // namespace linnet::postgres
