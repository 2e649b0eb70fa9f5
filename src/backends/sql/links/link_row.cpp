#include "backends/sql/links/link_row.hpp"

#include "backends/sql/links/archive.hpp"
#include "base/text/text.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::sql {
namespace {

std::string join_tags(const std::vector<std::string>& tags) {
  std::string lines;
  for (const std::string& tag : tags) lines += (lines.empty() ? "" : "\n") + tag;
  return lines;
}

template <class... Values>
std::array<Value, sizeof...(Values)> values_of(const Values&... values) {
  return {value_of(values)...};
}

template <class T>
std::optional<T> null_if(T value, T none) {
  return value == none ? std::nullopt : std::optional(value);
}

}  // namespace

std::vector<std::string> split_tags(std::string_view lines) {
  if (lines.empty()) return {};
  const auto tags = split(lines, '\n');
  return {tags.begin(), tags.end()};
}

LinkRow read_row(Query& row) {
  LinkRow stored;
  Link& link = stored.link;
  link.id = row.read<LinkId>();
  link.domain = row.read<DomainId>();
  link.workspace = row.read<WorkspaceId>();
  link.creator = row.read<CallerId>();
  link.code = Code::trusted(row.read<std::string>());
  link.target = TargetUrl::trusted(row.read<std::string>());
  link.title = row.read<std::string>();
  link.tags = split_tags(row.read<std::string_view>());
  stored.form = row.read<RowForm>();
  link.lifecycle.state = row.read<LinkState>();
  link.lifecycle.is_deleted = row.read<bool>();
  link.lifecycle.expires_at = row.read_or(Lifecycle::never);
  link.updated_at = link.created_at = row.read<Instant>();
  link.version = row.read<std::uint32_t>();
  link.clicks_spent = row.read<std::uint64_t>();
  if (!decode_record(row.read<std::string_view>(), link))
    throw Failure("a link's record is damaged", Failure::Kind::damaged_file);
  return stored;
}

const std::string& link_columns() {
  static const std::string columns = fmt::format(R"({}, CASE form WHEN 1 THEN (
      SELECT archives.links FROM archived_links JOIN archives ON archives.id = archive_id
      WHERE archived_links.link_id = links.id) END)",
                                                 row_columns);
  return columns;
}

Link read_link(Query& row) {
  LinkRow stored = read_row(row);
  const auto archive = row.read_or<std::string_view>("");
  if (stored.form == RowForm::archived) unarchive(archive, stored.link);
  return std::move(stored.link);
}

std::optional<Link> link_with_id(Connection& connection, LinkId id) {
  static const std::string sql = fmt::format("SELECT {} FROM links WHERE id = ?", link_columns());
  Query row = connection.query(sql, id);
  if (!row.next()) return std::nullopt;
  return read_link(row);
}

RowValues::RowValues(const Link& link, RowForm form)
    : tags_(join_tags(link.tags)),
      record_(encode_record(link, RecordScope::row)),
      values_(values_of(link.id, link.domain, link.workspace, link.creator, link.code.text(),
                        link.target.text(), link.title, tags_, form, link.lifecycle.state,
                        link.lifecycle.is_deleted, null_if(link.lifecycle.expires_at, Lifecycle::never),
                        link.created_at, link.version, link.clicks_spent, Blob{record_})) {}

}  // namespace linnet::sql
