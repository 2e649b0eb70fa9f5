#include <fmt/ranges.h>

#include "backends/sql/links/audit_table.hpp"
#include "backends/sql/row_lists.hpp"
#include "backends/sql/side_stores.hpp"
#include "base/text/text.hpp"

namespace linnet::sql {
namespace {

Scan read_scan(Query& row) {
  Scan scan{row.read<LinkId>(), row.read<std::uint64_t>(), row.read<ScanResult>()};
  if (!row.skip_null()) scan.recheck_at = row.read<Instant>();
  return scan;
}

std::vector<std::string> lines_of(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

class SqlModerationStore final : public ModerationStore {
 public:
  explicit SqlModerationStore(Database& database) : database_(database) {}

  Future<Result<>> add_report(AbuseReport report) override {
    return database_.write([report = std::move(report)](Connection& connection) {
      constexpr int most_open = 10;
      const auto open = connection.single<int>(
          "SELECT count(*) FROM reports WHERE link_id = ? AND resolution = '' AND source = ?", report.link,
          report.source);
      const bool is_repeat =
          connection
              .single<int>(
                  "SELECT 1 FROM reports WHERE link_id = ? AND resolution = '' AND source = ? "
                  "AND reason = ?",
                  report.link, report.source, report.reason)
              .has_value();
      if (open < most_open && !is_repeat)
        connection.execute(
            "INSERT INTO reports (link_id, at, source, reason, resolution, destinations) VALUES (?, ?, ?, ?, "
            "'', ?)",
            report.link, report.at, report.source, report.reason,
            fmt::to_string(fmt::join(report.destinations, "\n")));
      return Result<>();
    });
  }

  Future<Result<std::vector<AbuseReport>>> reports(bool only_open, std::uint64_t before,
                                                   std::size_t limit) override {
    return database_.scan([=](Connection& connection) {
      Result<std::vector<AbuseReport>> found;
      Query rows = connection.query(
          fmt::format("SELECT id, link_id, at, source, reason, resolution, destinations FROM "
                      "reports WHERE id < ?{} ORDER BY id DESC LIMIT ?",
                      only_open ? " AND resolution = ''" : ""),
          before == 0 ? std::numeric_limits<std::int64_t>::max() : before, limit);
      while (rows.next())
        found->push_back({rows.read<std::uint64_t>(), rows.read<LinkId>(), rows.read<Instant>(),
                          rows.read<std::string>(), rows.read<std::string>(), rows.read<std::string>(),
                          lines_of(rows.read<std::string_view>())});
      return found;
    });
  }

  Future<Result<>> resolve_reports(LinkId link, std::string resolution) override {
    return database_.write([link, resolution = std::move(resolution)](Connection& connection) {
      connection.execute("UPDATE reports SET resolution = ? WHERE link_id = ? AND resolution = ''",
                         resolution, link);
      return Result<>();
    });
  }

  Future<Result<>> withdraw_reports(LinkId link, std::string reason_start) override {
    return database_.write([link, pattern = std::move(reason_start) + '%'](Connection& connection) {
      connection.execute(R"(
          UPDATE reports SET resolution = 'released'
          WHERE link_id = ? AND resolution = '' AND source = 'server' AND reason LIKE ?)",
                         link, pattern);
      return Result<>();
    });
  }

  Future<Result<>> record_scans(std::vector<Scan> scans) override {
    if (scans.empty()) return ready(Result<>());
    return database_.write([scans = std::move(scans)](Connection& connection) {
      for (const auto& [link, fingerprint, verdict, recheck_at] : scans)
        connection.execute(R"(
            INSERT INTO scans VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (link_id) DO UPDATE SET fingerprint = ?2, verdict = ?3, recheck_at = ?4)",
                           link, fingerprint, verdict, recheck_at);
      return Result<>();
    });
  }

  Future<Result<std::vector<Scan>>> scans(std::vector<LinkId> links) override {
    return database_.read([links = std::move(links)](Connection& connection) {
      Result<std::vector<Scan>> found;
      for_rows_of(connection,
                  "SELECT link_id, fingerprint, verdict, recheck_at FROM scans WHERE link_id IN ({})", links,
                  [&](Query& row) { found->push_back(read_scan(row)); });
      return found;
    });
  }

  Future<Result<std::vector<Scan>>> scans_due(Instant now, std::size_t limit) override {
    return database_.read([=](Connection& connection) {
      Result<std::vector<Scan>> found;
      Query rows = connection.query(R"(
          SELECT link_id, fingerprint, verdict, recheck_at FROM scans WHERE recheck_at <= ?
          ORDER BY recheck_at LIMIT ?)",
                                    now, limit);
      while (rows.next()) found->push_back(read_scan(rows));
      return found;
    });
  }

  Future<Result<>> set_banned_hosts(LinkId link, std::vector<std::uint64_t> hosts) override {
    return database_.write([link, hosts = std::move(hosts)](Connection& connection) {
      connection.execute("DELETE FROM banned_hosts WHERE link_id = ?", link);
      for (const std::uint64_t host : hosts)
        connection.execute("INSERT INTO banned_hosts VALUES (?, ?) ON CONFLICT DO NOTHING", link, host);
      return Result<>();
    });
  }

  Future<Result<std::vector<std::uint64_t>>> banned_hosts(std::vector<std::uint64_t> hosts) override {
    std::ranges::sort(hosts);
    hosts.erase(std::ranges::unique(hosts).begin(), hosts.end());
    return database_.read([hosts = std::move(hosts)](Connection& connection) {
      Result<std::vector<std::uint64_t>> found;
      for_rows_of(connection, "SELECT DISTINCT host_hash FROM banned_hosts WHERE host_hash IN ({})", hosts,
                  [&](Query& row) { found->push_back(row.read<std::uint64_t>()); });
      return found;
    });
  }

  Future<Result<std::optional<std::uint64_t>>> mark(std::string job) override {
    return database_.read([job = std::move(job)](Connection& connection) {
      return Result<std::optional<std::uint64_t>>(
          connection.single<std::uint64_t>("SELECT mark FROM job_marks WHERE job = ?", job));
    });
  }

  Future<Result<>> set_mark(std::string job, std::uint64_t value) override {
    return database_.write([job = std::move(job), value](Connection& connection) {
      connection.execute("INSERT INTO job_marks VALUES (?1, ?2) ON CONFLICT (job) DO UPDATE SET mark = ?2",
                         job, value);
      return Result<>();
    });
  }

  Future<Result<std::vector<AuditEntry>>> audit_after(std::uint64_t past, std::size_t limit) override {
    return database_.scan([=](Connection& connection) {
      Query rows = connection.query(
          fmt::format("SELECT id, {} FROM audit WHERE id > ? ORDER BY id LIMIT ?", audit_columns), past,
          limit);
      return Result<std::vector<AuditEntry>>(read_entries(rows));
    });
  }

  Future<Result<std::uint64_t>> audit_end() override {
    return database_.read([](Connection& connection) {
      return Result<std::uint64_t>(connection.single<std::uint64_t>("SELECT max(id) FROM audit").value_or(0));
    });
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<ModerationStore> make_moderation_store(Database& database) {
  return std::make_unique<SqlModerationStore>(database);
}

}  // namespace linnet::sql
