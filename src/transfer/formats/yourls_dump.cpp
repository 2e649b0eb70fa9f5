#include "transfer/formats/yourls_dump.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "transfer/cells/columns.hpp"

namespace linnet::transfer {
namespace {

/// How to recognise one of YOURLS' tables under any prefix: by two telltale columns, or else by its name's
/// ending.
struct TableKind {
  std::string_view name_ending;
  std::array<std::string_view, 2> signs;
  std::string_view usual_columns;

  /// The columns of the dump's last row, or none if that row is not from this kind of table.
  [[nodiscard]] std::vector<std::string> columns_in(const SqlDump& dump) const {
    if (!dump.columns().empty()) {
      const auto has = [&](std::string_view name) { return std::ranges::count(dump.columns(), name) > 0; };
      return std::ranges::all_of(signs, has) ? dump.columns() : std::vector<std::string>();
    }
    if (!dump.table().ends_with(name_ending)) return {};
    const std::vector<std::string_view> names = split(usual_columns, ' ');
    return {names.begin(), names.end()};
  }
};

constexpr TableKind link_table{"url", {"keyword", "url"}, "keyword url title timestamp ip clicks"};
constexpr TableKind log_table{"log",
                              {"click_time", "shorturl"},
                              "click_id click_time shorturl referrer user_agent ip_address country_code"};

class DumpReader final : public RowReader {
 public:
  explicit DumpReader(SqlDump dump) : dump_(std::move(dump)) {}

  std::optional<Row> next() override {
    while (const auto values = dump_.next()) {
      if (!*values) return Row{++number_, values->error()};
      std::vector<std::string> names = link_table.columns_in(dump_);
      if (names.empty()) continue;
      if (names != names_) {
        names_ = std::move(names);
        columns_ = match_columns(names_, {{Field::short_code, "keyword"}, {Field::long_url, "url"}})
                       .value_or(columns_);
      }
      return Row{++number_, pick_cells(**values, columns_)};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<RowReader> copy() const override {
    return std::make_unique<DumpReader>(*this);
  }
  [[nodiscard]] double progress() const override { return dump_.progress(); }

 private:
  SqlDump dump_;
  std::uint64_t number_ = 0;
  std::vector<std::string> names_;
  ByField<std::size_t> columns_;
};

}  // namespace

Result<std::unique_ptr<RowReader>> read_yourls_dump(Cursor text, Layout& layout) {
  const SqlDump start(std::move(text));
  std::optional<std::string> table;
  for (SqlDump dump = start; dump.next();) {
    if (dump.table() == table || link_table.columns_in(dump).empty()) continue;
    if (table)
      return invalid(
          "The dump has the links of two installations, in {} and {}. Dump the tables of one at a time.",
          quote(*table), quote(dump.table()));
    table = dump.table();
  }
  if (!table)
    return invalid(
        "This SQL inserts no rows into a table of YOURLS' links, such as yourls_url. Dump that table with "
        "its data.");
  layout.format = "YOURLS SQL dump";
  return std::make_unique<DumpReader>(start);
}

std::optional<LoggedClick> ClickLogReader::next() {
  while (const auto values = dump_.next()) {
    const std::vector<std::string> names = log_table.columns_in(dump_);
    if (!*values || names.empty()) continue;
    const auto value = [&](std::string_view name) {
      const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      return place < std::min(names.size(), (*values)->size()) ? (**values)[place] : "";
    };
    const std::uint64_t id = parse_integer<std::uint32_t>(value("click_id")).value_or(0);
    if (id <= last_id_) continue;
    last_id_ = id;
    return LoggedClick{id,
                       value("click_time"),
                       value("shorturl"),
                       value("referrer"),
                       value("user_agent"),
                       value("ip_address"),
                       value("country_code")};
  }
  return std::nullopt;
}

}  // namespace linnet::transfer
