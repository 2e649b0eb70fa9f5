#include "backends/sqlite/salvage/salvage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "backends/sqlite/salvage/page_reader.hpp"

namespace linnet::sqlite {
namespace {

/// A table of the new database. In each that is WITHOUT ROWID the key's columns come first, as they do in its
/// pages.
struct SalvagedTable {
  std::string name;
  bool has_rowid = true;
  std::vector<std::string> columns;
  /// The column that is another name for the rowid. A row has NULL in its place.
  std::optional<std::size_t> rowid_column;
  bool is_damaged = false;

  /// False if the row is not one that it could have. One from before a column was added is shorter.
  bool insert(Connection& connection, const PageReader::Row& row) const {
    if (row.rowid.has_value() != has_rowid || row.values.size() > columns.size()) return false;
    std::vector<sql::Value> values(row.values.begin(), row.values.end());
    if (rowid_column && *rowid_column < values.size()) values[*rowid_column] = row.rowid.value_or(0);
    const std::string sql = fmt::format("REPLACE INTO {} ({}) VALUES ({})", name,
                                        fmt::join(std::span(columns).first(values.size()), ", "),
                                        fmt::join(std::vector(values.size(), '?'), ", "));
    try {
      connection.run(sql, values)->discard();
      return true;
    } catch (const Failure& failure) {
      if (failure.kind != Failure::Kind::constraint) throw;
      return false;
    }
  }
};

std::vector<SalvagedTable> tables_of(Connection& connection) {
  std::vector<SalvagedTable> tables;
  for (Query rows = connection.query(
           "SELECT name, NOT wr FROM pragma_table_list WHERE type = 'table' AND schema = 'main' AND "
           "name NOT LIKE 'sqlite%' ORDER BY name");
       rows.next();)
    tables.push_back({rows.read<std::string>(), rows.read<bool>()});
  for (SalvagedTable& table : tables) {
    std::vector<std::size_t> key;
    for (Query rows = connection.query("SELECT name, pk FROM pragma_table_info(?) ORDER BY cid", table.name);
         rows.next();) {
      table.columns.push_back(rows.read<std::string>());
      if (rows.read<bool>()) key.push_back(table.columns.size() - 1);
    }
    if (table.has_rowid && key.size() == 1) table.rowid_column = key.front();
  }
  return tables;
}

/// Of each table and index that the schema's own pages still name.
std::map<std::string, std::uint32_t> read_roots(PageReader& pages) {
  std::map<std::string, std::uint32_t> roots;
  const auto note_root = [&](const PageReader::Row& row) {
    // The schema's columns are the type, the name, the table's name, the root page and the SQL.
    if (row.values.size() != 5) return;
    const auto* const type = std::get_if<std::string_view>(row.values.data());
    const auto* const name = std::get_if<std::string_view>(&row.values[1]);
    const auto* const root = std::get_if<std::int64_t>(&row.values[3]);
    if (row.rowid && type != nullptr && (*type == "table" || *type == "index") && name != nullptr &&
        root != nullptr)
      roots.emplace(*name, static_cast<std::uint32_t>(*root));
  };
  // A copy of the reader, since the tables have yet to reach their own pages.
  if (!pages.read_tree(1, note_root)) PageReader(pages).read_orphans(note_root);
  return roots;
}

/// Gives the tables that may have lost rows.
std::set<std::string> copy_rows(PageReader& pages, Connection& connection) {
  std::map<std::string, std::uint32_t> roots = read_roots(pages);
  std::vector<SalvagedTable> tables = tables_of(connection);
  std::set<std::string> damaged;
  for (SalvagedTable& table : tables) {
    const auto insert = [&](const PageReader::Row& row) {
      if (!table.insert(connection, row)) table.is_damaged = true;
    };
    const auto root = roots.extract(table.name);
    if (!root || !pages.read_tree(root.mapped(), insert)) table.is_damaged = true;
    if (table.is_damaged) damaged.insert(table.name);
  }
  // The indexes are made anew, and their pages must not pass for a table's.
  for (const auto& [name, root] : roots) pages.read_tree(root, [](const PageReader::Row&) {});

  // Only its shape tells whose a page below a damaged one is.
  pages.read_orphans([&](const PageReader::Row& row) {
    const auto fits = [&](const SalvagedTable& table) {
      return table.is_damaged && table.has_rowid == row.rowid.has_value() &&
             table.columns.size() == row.values.size();
    };
    if (std::ranges::count_if(tables, fits) == 1) std::ranges::find_if(tables, fits)->insert(connection, row);
  });
  return damaged;
}

}  // namespace

Result<Descriptor> salvage(const Descriptor& snapshot, const Schema& schema, const std::string& folder,
                           const Repair& repair, const NoteLoss& note) try {
  PageReader pages(snapshot);
  Schema its_own = schema;
  if (pages.has_header()) {
    if (pages.application_id() != schema.application_id || pages.user_version() > schema.migrations.size())
      throw Failure("it is not Linnet's, or it is from a newer version");
    its_own.migrations.erase(its_own.migrations.begin() + pages.user_version(), its_own.migrations.end());
  } else {
    note("The file's header. It was taken to be from this version of Linnet.");
  }

  ScratchDatabase rebuilt(folder);
  FileConnection& connection = rebuilt.connection();
  connection.run_script("PRAGMA secure_delete = ON");
  if (schema.shrinks) connection.run_script("PRAGMA auto_vacuum = FULL");
  migrate(connection, its_own);
  connection.begin(sql::Access::write);
  const std::set<std::string> damaged = copy_rows(pages, connection);
  connection.commit();
  migrate(connection, schema);

  for (const std::string& table : damaged)
    note(fmt::format("The table {} has pages that cannot be read.", table));
  if (repair) {
    connection.begin(sql::Access::write);
    repair(connection, damaged);
    connection.commit();
  }
  return std::move(rebuilt).finish();
} catch (const Failure& failure) {
  return unavailable("{}", failure.what());
}

}  // namespace linnet::sqlite
