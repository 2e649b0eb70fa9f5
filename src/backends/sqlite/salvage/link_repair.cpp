#include "backends/sqlite/salvage/link_repair.hpp"

#include "backends/sql/accounts/account_index.hpp"
#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/code_scheme.hpp"
#include "backends/sqlite/links/link_table.hpp"
#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::sqlite {
namespace {

/// Codes that were made with a lost key go into the index of codes, as aliases do.
CodeScheme keep_or_replace_scheme(Connection& connection, const CodeFormat& format, const NoteLoss& note) {
  if (const auto stored = sql::read_scheme(connection).value_or(std::nullopt)) return *stored;
  note(
      "The key that codes are made with. Every link keeps its code, but YOURLS keys that were sealed with it "
      "no longer sign.");
  const CodeScheme scheme = CodeScheme::with_random_key(format);
  connection.execute("DELETE FROM store");
  sql::write_scheme(connection, scheme);
  connection.execute(R"(
      UPDATE store SET
        next_id = 1 + max(ifnull((SELECT max(id) FROM links), 0), ifnull((SELECT max(link_id) FROM audit), 0)),
        next_record_id = 1 + max((SELECT max(id) FROM account_records), ifnull((SELECT max(record_id) FROM audit), 0)))");
  return scheme;
}

/// Damage may leave a row that can be read, but that has holes in it, or whose archive is gone.
bool is_whole(Query& row) try {
  const Link link = sql::read_link(row);
  const std::string& code = link.code.text();
  const bool was_erased = link.lifecycle.is_deleted && link.lifecycle.expires_at == Lifecycle::never;
  return !code.empty() && is_utf8(code) && !has_control_character(code) &&
         (!link.is_erased() || was_erased) &&
         std::ranges::all_of(link.destinations(),
                             [](const std::string& url) { return std::ranges::all_of(url, is_visible); });
} catch (const Failure&) {
  return false;
}

/// Says whether there were any.
bool drop_broken_links(Connection& connection) {
  std::vector<LinkId> broken;
  for (Query rows = connection.query(fmt::format("SELECT id, {} FROM links", sql::link_columns()));
       rows.next();) {
    if (const auto id = rows.read<LinkId>(); !is_whole(rows)) broken.push_back(id);
  }
  for (const LinkId id : broken) connection.execute("DELETE FROM links WHERE id = ?", id);
  return !broken.empty();
}

/// The audit log has every link's id, workspace and time. The index has each alias, and any other code
/// follows from its id.
void name_lost_links(Connection& connection, const CounterCodes& codes, const NoteLoss& note) {
  Query rows = connection.query(R"(
      WITH lost (id) AS (SELECT link_id FROM audit WHERE link_id <> 0 UNION SELECT link_id FROM indexed_codes
                         EXCEPT SELECT id FROM links)
      SELECT lost.id, code_key, domain.fields ->> 'host', workspace.fields ->> 'name', audit.at FROM lost
      LEFT JOIN indexed_codes ON indexed_codes.link_id = lost.id
      LEFT JOIN audit ON audit.link_id = lost.id AND action IN ('', 'link.created')
      LEFT JOIN account_records AS domain ON (domain.kind, domain.id) = ('domain', domain_id)
      LEFT JOIN account_records AS workspace ON (workspace.kind, workspace.id) = ('workspace', workspace_id)
      ORDER BY lost.id)");
  while (rows.next()) {
    const auto id = rows.read<LinkId>();
    std::string line = "The link " + rows.read_or(codes.code_of(id).text());
    if (!rows.skip_null()) line += " on " + rows.read<std::string>();
    if (!rows.skip_null()) line += " of the workspace " + rows.read<std::string>();
    if (!rows.skip_null()) line += ", made at " + format_rfc3339(rows.read<Instant>());
    note(line);
  }
}

void index_links(Connection& connection, const LinkTable& table) {
  for (const char* const name : {"indexed_codes", "link_targets"})
    connection.execute(fmt::format("DELETE FROM {}", name));
  connection.execute("UPDATE store SET targets_indexed_through = 0");
  for (Query rows = connection.query(fmt::format("SELECT {} FROM links", sql::row_columns)); rows.next();)
    table.index(connection, sql::read_row(rows).link);
}

/// Redirects depend on domains and rules, and the audit log has all their fields. Of a workspace it lacks the
/// name.
void restore_records(Connection& connection, const NoteLoss& note) {
  std::vector<std::pair<std::string, std::int64_t>> lost;
  for (Query rows = connection.query(R"(
           SELECT substr(action, 1, instr(action, '.') - 1), record_id FROM audit WHERE record_id <> 0
           GROUP BY record_id HAVING max(id) = max(iif(action LIKE '%.deleted', 0, id))
           EXCEPT SELECT kind, id FROM account_records)");
       rows.next();) {
    auto kind = rows.read<std::string>();
    lost.emplace_back(std::move(kind), rows.read<std::int64_t>());
  }
  for (const auto& [kind, id] : lost) {
    if (kind != "domain" && kind != "rule" && kind != "workspace") {
      note(fmt::format("The {} with the id {}", kind, id));
      continue;
    }
    std::string fields = "{}";
    for (Query rows =
             connection.query("SELECT after FROM audit WHERE record_id = ? AND after <> '' ORDER BY id", id);
         rows.next();)
      fields =
          connection.single<std::string>("SELECT json_patch(?, ?)", fields, rows.read<std::string_view>())
              .value_or(fields);
    const std::string name = fmt::format("recovered-{}", id);
    connection.execute(
        "INSERT INTO account_records VALUES (?1, ?2, iif(?1 = 'workspace', json_set(?3, '$.name', ?4), ?3))",
        kind, id, fields, name);
    if (kind == "workspace") note(fmt::format("The name of the workspace that is now called {}", name));
  }
}

}  // namespace

Repair link_repair(const CodeFormat& format, NoteLoss note) {
  return [format, note = std::move(note)](Connection& connection, const std::set<std::string>& damaged) {
    const CodeScheme scheme = keep_or_replace_scheme(connection, format, note);
    if (damaged.contains("account_records")) restore_records(connection, note);
    sql::rebuild_account_index(connection);
    connection.execute("DELETE FROM account_changes");
    if (drop_broken_links(connection) || damaged.contains("links") || damaged.contains("positional_links"))
      name_lost_links(connection, CounterCodes(scheme), note);
    index_links(connection, LinkTable(scheme, 0));
    if (damaged.contains("claims") || damaged.contains("stems"))
      connection.execute("DELETE FROM job_marks WHERE job = 'stems'");
  };
}

}  // namespace linnet::sqlite
