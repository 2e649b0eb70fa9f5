#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "links/fields/field_table.hpp"
#include "transfer/spool.hpp"

namespace linnet::transfer {

/// What a file can say of a link. A field of links/fields/field_table.hpp that has no name here follows
/// `split`, and is read as Linnet's own export writes it.
enum class Field : std::uint8_t {
  long_url,
  short_code,
  short_url,
  more_urls,
  domain,
  title,
  tags,
  created_at,
  starts_at,
  expires_at,
  status,
  clicks,
  bot_clicks,
  max_clicks,
  clicks_left,
  has_password,
  redirect_type,
  forward_query,
  forward_path,
  metadata,
  rules,
  split,
};

/// By Field.
const std::vector<std::string_view>& field_names();
inline std::string_view name_of(Field field) { return field_names().at(static_cast<std::size_t>(field)); }
/// Null for a Field that has a name of its own above.
const LinkField* further_field(Field field);

/// Has nothing for a field that the file lacks.
template <class T>
class ByField {
 public:
  std::optional<T>& operator[](Field field) { return values_.at(static_cast<std::size_t>(field)); }
  const std::optional<T>& operator[](Field field) const {
    return values_.at(static_cast<std::size_t>(field));
  }

 private:
  std::vector<std::optional<T>> values_ = std::vector<std::optional<T>>(field_names().size());
};

/// Texts as the file has them, which may be any bytes.
using Cells = ByField<std::string>;

struct Row {
  /// From 1: as a spreadsheet numbers it, or else among the file's links.
  std::uint64_t number = 0;
  Result<Cells> cells;
};

/// What a file turned out to be.
struct Layout {
  std::string format;
  std::vector<std::string> headers;
  ByField<std::size_t> columns;
  /// Its texts are exact, and its clicks may include those that were counted here.
  bool is_own = false;
  /// Zero if it is not known what stands between tags.
  char tag_separator = 0;
};

/// Gives a file's links in order. A row that cannot be read fails alone.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Nothing at the end.
  virtual std::optional<Row> next() = 0;
  /// For reading ahead.
  [[nodiscard]] virtual std::unique_ptr<RowReader> copy() const = 0;
  [[nodiscard]] virtual double progress() const = 0;
};

/// For each field that a user named: its column's header, or that column's number from 1.
using ColumnMap = std::map<Field, std::string>;

/// Each fills in `layout`, as far as it can even if it fails.
Result<std::unique_ptr<RowReader>> read_table(Cursor text, const ColumnMap& map, Layout& layout);
Result<std::unique_ptr<RowReader>> read_json(Cursor text, const ColumnMap& map, Layout& layout);
Result<std::unique_ptr<RowReader>> read_yourls_dump(Cursor text, Layout& layout);

}  // namespace linnet::transfer
