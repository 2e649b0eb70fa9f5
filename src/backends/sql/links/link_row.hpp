// A stored link: a column for each thing that queries need, and one tagged record for the rest. A new field
// of a link goes into the record, and changes nothing here. Everything here runs inside a transaction.
#pragma once

#include <array>
#include <span>

#include "backends/sql/connection.hpp"
#include "links/model/link.hpp"

namespace linnet::sql {

/// The numbers are stored.
enum class RowForm : std::uint8_t {
  live = 0,
  /// Most of the link is in an archive.
  archived = 1,
  /// Only a tombstone is left.
  erased = 2,
};

/// What one row holds.
struct LinkRow {
  /// Of an archived link, only the part that stays in the row.
  Link link;
  RowForm form = RowForm::live;
};

inline RowForm form_of(const Link& whole) { return whole.is_erased() ? RowForm::erased : RowForm::live; }

/// The columns that hold a link.
inline constexpr std::string_view row_columns =
    "id, domain_id, workspace_id, creator_id, code, target, title, tags, form, state, is_deleted, "
    "expires_at, "
    "created_at, version, clicks_spent, record";
/// Reads `row_columns`. Throws Failure if the record is damaged.
LinkRow read_row(Query& row);

/// What to select from `links` for `read_link`. An archived link's archive comes in the same statement, so
/// the two are of one moment.
const std::string& link_columns();
Link read_link(Query& row);
std::optional<Link> link_with_id(Connection& connection, LinkId id);

/// A link's value for each of `row_columns`. The link must outlive it.
class RowValues {
 public:
  static constexpr std::size_t count = 16;

  RowValues(const Link& link, RowForm form);
  RowValues(const RowValues&) = delete;
  RowValues& operator=(const RowValues&) = delete;

  [[nodiscard]] std::span<const Value> all() const { return values_; }

 private:
  std::string tags_;
  std::string record_;
  std::array<Value, count> values_;
};

/// Of the column `tags`, which has one to a line.
std::vector<std::string> split_tags(std::string_view lines);

}  // namespace linnet::sql
