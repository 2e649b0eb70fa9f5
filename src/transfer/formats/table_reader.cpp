// Reads CSV and its relatives, and plain lists of URLs.

#include "base/text/csv.hpp"
#include "base/text/unicode.hpp"
#include "links/targets/web_url.hpp"
#include "transfer/cells/columns.hpp"
#include "transfer/formats/csv_record.hpp"

namespace linnet::transfer {
namespace {

constexpr std::string_view usual_separators = ",;\t|";
constexpr std::uint64_t rows_to_search = 50;

bool is_blank(std::string_view cell) { return trim(cell).empty() || cell == "\x1A"; }

bool is_url(std::string_view cell) { return contains(cell, "://") && scheme_of(trim(cell)); }

/// Where a table's rows start, and how they are read.
struct Table {
  Cursor text;
  /// The number of the last row that was read.
  std::uint64_t number = 0;
  char separator = 0;
  std::vector<std::string> headers;
  Result<ByField<std::size_t>> columns;
  /// Whether each row so far had a cell for every header. Absent before the first.
  std::optional<bool> are_rows_whole;
};

class TableReader final : public RowReader {
 public:
  explicit TableReader(Table table) : table_(std::move(table)) {}

  std::optional<Row> next() override {
    while (!table_.text.at_end()) {
      const std::uint64_t number = ++table_.number;
      const bool lacks_end = !is_one_of(table_.text.rest().back(), "\r\n");
      auto cells = take_record(table_.text, table_.separator);
      if (!cells) return Row{number, cells.error()};
      const bool is_short = cells->size() < table_.headers.size();
      while (!cells->empty() && is_blank(cells->back())) cells->pop_back();
      if (cells->empty() || *cells == table_.headers ||
          (cells->size() == 1 && (cells->front().starts_with('#') || cells->front() == "```")))
        continue;
      if (!table_.headers.empty() && cells->size() > table_.headers.size()) {
        return Row{
            number,
            invalid(
                "The row has {} cells, and the header has {}. Put quotes around a cell that has {} in it.",
                cells->size(), table_.headers.size(), quote({&table_.separator, 1}))};
      }
      if (is_short && lacks_end && table_.text.at_end() && table_.are_rows_whole == true)
        return Row{
            number,
            invalid(
                "The file ends in the middle of this row, so it may have been cut off. Export it again.")};
      table_.are_rows_whole = table_.are_rows_whole.value_or(true) && !is_short;
      std::ranges::for_each(*cells, unwrap);
      return Row{number, pick_cells(*cells, *table_.columns)};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<RowReader> copy() const override {
    return std::make_unique<TableReader>(table_);
  }
  [[nodiscard]] double progress() const override { return table_.text.progress(); }

 private:
  /// Undoes the two ways of making a spreadsheet keep a text as it is: ="text", and a leading apostrophe.
  static void unwrap(std::string& cell) {
    if (cell.size() > 2 && cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1) {
      cell = cell.substr(2, cell.size() - 3);
    } else {
      cell.erase(0, cell.size() - unguarded(cell).size());
    }
  }

  Table table_;
};

/// Scores a row as a header, by how many fields it names. Zero means no header. An ambiguous header scores
/// highest, so that its error is the one reported.
std::size_t merit(const Table& table) {
  if (std::ranges::any_of(table.headers, [](std::string_view cell) { return contains(cell, "://"); }))
    return 0;
  if (!table.columns) return is_ambiguity(table.columns.error()) ? field_names().size() : 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < field_names().size(); ++i)
    count += (*table.columns)[static_cast<Field>(i)] ? 1 : 0;
  // A column that is mapped by its number fits any row, even one whose URL lacks its scheme.
  const std::optional<std::size_t>& target = (*table.columns)[Field::long_url];
  return target && !(contains(table.headers[*target], '.') && contains(table.headers[*target], '/')) ? count
                                                                                                     : 0;
}

/// Every way to read the table: each of its first rows as the header, with each separator.
std::vector<Table> candidates(Cursor text, const ColumnMap& map) {
  std::string separators(usual_separators);
  std::vector<Table> tables;
  for (std::uint64_t number = 1; number <= rows_to_search && !text.at_end(); ++number) {
    for (const char separator : separators) {
      Table table{text, number, separator};
      table.headers = take_record(table.text, separator).value_or(std::vector<std::string>());
      table.columns = match_columns(table.headers, map);
      tables.push_back(std::move(table));
    }
    // A line such as "sep=;" is Excel's way of naming the separator.
    if (const std::string_view line = text.take_line(); line.size() == 5 && line.starts_with("sep="))
      separators = line.substr(4);
  }
  return tables;
}

const Table* best_header(const std::vector<Table>& tables) {
  const Table* best = nullptr;
  for (const Table& table : tables) {
    if (best != nullptr && table.number > best->number && std::ranges::any_of(table.headers, is_url)) break;
    if (merit(table) > (best == nullptr ? 0 : merit(*best))) best = &table;
  }
  return best;
}

/// Whether the text is a plain list of URLs: most lines are one, and no separator divides them all alike, as
/// it would a table's rows.
bool is_list(Cursor text) {
  std::vector<std::string_view> urls;
  std::vector<std::string_view> others;
  while (urls.size() + others.size() < rows_to_search && !text.at_end()) {
    std::string_view line = trim(text.take_line());
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('"')) line.remove_prefix(1);
    (is_url(line) ? urls : others).push_back(line);
  }
  const auto cuts_alike = [&](char separator) {
    const auto count = [&](std::string_view line) { return std::ranges::count(line, separator); };
    const auto is_alike = [&](std::string_view line) { return count(line) == count(urls.front()); };
    return count(urls.front()) > 0 &&
           (urls.size() > 1 || separator == '\t' || std::ranges::any_of(others, is_alike)) &&
           std::ranges::all_of(urls, is_alike);
  };
  return !urls.empty() && urls.size() >= others.size() && std::ranges::none_of(usual_separators, cuts_alike);
}

}  // namespace

Result<std::unique_ptr<RowReader>> read_table(Cursor text, const ColumnMap& map, Layout& layout) {
  const std::vector<Table> tables = candidates(text, map);
  if (tables.empty()) return invalid("The file is empty.");
  if (const Table* const header = best_header(tables)) {
    Table table = *header;
    layout.headers = table.headers;
    if (!table.columns) return table.columns.error();
    layout.columns = *table.columns;
    recognise_origin("CSV", layout);
    if (table.headers.size() == 1) table.separator = 0;
    return std::make_unique<TableReader>(std::move(table));
  }
  if (map.empty() && is_list(text)) {
    layout.format = "list of URLs";
    Table table{std::move(text)};
    (*table.columns)[Field::long_url] = 0;
    return std::make_unique<TableReader>(std::move(table));
  }

  const auto widest =
      std::ranges::max_element(tables, {}, [](const Table& table) { return table.headers.size(); });
  layout.headers = widest->headers;
  if (!widest->columns) return widest->columns.error();
  if (!(*widest->columns)[Field::long_url]) {
    return invalid(
        "No column is named as the links' targets usually are. Add a header row with \"long_url\", or say "
        "which column has them, by its name or number, with \"columns\" (--column long_url=NAME).");
  }
  layout.format = "CSV with no header";
  layout.columns = *widest->columns;
  return std::make_unique<TableReader>(Table{std::move(text), 0, widest->separator, {}, widest->columns});
}

}  // namespace linnet::transfer
