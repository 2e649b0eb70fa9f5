// Every reader of imported files, each given the same file.

#include "fuzz/fuzzers.hpp"
#include "support/scratch.hpp"
#include "transfer/cells/row_meaning.hpp"
#include "transfer/encoding.hpp"
#include "transfer/formats/yourls_dump.hpp"

namespace linnet::fuzz {
namespace {

using namespace transfer;

void read_rows(Result<std::unique_ptr<RowReader>> reader, const Layout& layout, std::size_t bytes) {
  static const Calendar calendar = Calendar::of_zone("Europe/Berlin").value();
  const OwnLink own_link = [](const WebUrl&) { return std::optional<LinkName>(); };
  if (!reader) return;
  for (std::size_t count = 1; const std::optional<Row> row = (*reader)->next(); ++count) {
    require(count <= bytes + 1, "a reader comes to an end");
    if (!row->cells) continue;
    std::ignore = order_shown_by((*row->cells)[Field::created_at].value_or(""));
    std::ignore = read_row(*row->cells, layout, calendar, own_link, [] { return DateOrder::day_first; });
  }
}

}  // namespace

void imports(std::string_view input) {
  static const test::Scratch scratch;
  Spool file = test::must(Spool::open(scratch.path("")));
  test::must(file.append(input));
  const Result<Cursor> text = decode(file);
  if (!text) return;
  const std::size_t bytes = text->rest().size();
  Layout table;
  Layout json;
  Layout dump;
  read_rows(read_table(*text, {}, table), table, bytes);
  read_rows(read_json(*text, {}, json), json, bytes);
  if (!SqlDump::is_one(text->rest())) return;
  read_rows(read_yourls_dump(*text, dump), dump, bytes);
  for (ClickLogReader log(*text); log.next();) {
  }
}

}  // namespace linnet::fuzz
