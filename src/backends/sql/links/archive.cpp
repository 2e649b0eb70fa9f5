#include "backends/sql/links/archive.hpp"

#include <algorithm>

#include "backends/sql/links/link_table.hpp"
#include "base/bytes/compression.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::sql {
namespace {

/// An archive, before it is compressed.
struct Archive {
  std::vector<std::string> records;
};
using ArchiveCodec = proto::Message<proto::Member<1, &Archive::records>>;

Failure damaged_archive() { return Failure("an archive of links is damaged", Failure::Kind::damaged_file); }

Archive decode_archive(std::string_view stored) {
  Archive archive;
  const auto frame = decompress(stored);
  if (!frame || !proto::reads_whole([&] { ArchiveCodec::decode(frame->bytes, archive); }))
    throw damaged_archive();
  return archive;
}

std::vector<std::string>::iterator find_record(Archive& archive, LinkId id) {
  // Each starts with its link's id, which is all that a blank link's has.
  const std::string start = encode_record({.id = id}, RecordScope::archive);
  return std::ranges::find_if(archive.records,
                              [&](const std::string& record) { return record.starts_with(start); });
}

}  // namespace

std::string encode_archive(std::span<const Link> links) {
  Archive archive;
  for (const Link& link : links) archive.records.push_back(encode_record(link, RecordScope::archive));
  return compress(ArchiveCodec::encode(archive));
}

std::size_t archive_links(Connection& connection, const LinkTable& table, Instant expired_before) {
  // Enough to compress well, and few enough that reading one stays quick.
  constexpr std::size_t links_in_archive = 128;
  // The query would pass over all of those rows each time, while every other write waits.
  if (table.may_have_strays(connection)) return 0;

  const std::string sql =
      fmt::format("SELECT {} FROM links WHERE expires_at < ? AND target <> '' AND {} <> 0 LIMIT ?",
                  row_columns, table.held());
  std::vector<Link> links;
  for (Query rows = connection.query(sql, expired_before, links_in_archive); rows.next();)
    links.push_back(read_row(rows).link);
  if (links.empty()) return 0;

  table.mark_archived(connection, links);
  const auto archive = connection.single<std::int64_t>("INSERT INTO archives (links) VALUES (?) RETURNING id",
                                                       Blob{encode_archive(links)});
  for (const Link& link : links)
    connection.execute("INSERT INTO archived_links VALUES (?, ?)", link.id, archive);
  return links.size();
}

void unarchive(std::string_view archive, Link& link) {
  Archive decoded = decode_archive(archive);
  const auto record = find_record(decoded, link.id);
  if (record == decoded.records.end() || !decode_record(*record, link)) throw damaged_archive();
}

bool take_from_archive(Connection& connection, LinkId link) {
  std::int64_t id = 0;
  Archive archive;
  if (Query row = connection.query(
          "SELECT id, links FROM archived_links JOIN archives ON id = archive_id WHERE link_id = ?", link);
      row.next()) {
    id = row.read<std::int64_t>();
    archive = decode_archive(row.read<std::string_view>());
  } else {
    return false;
  }
  if (const auto record = find_record(archive, link); record != archive.records.end())
    archive.records.erase(record);
  connection.execute("DELETE FROM archived_links WHERE link_id = ?", link);
  if (archive.records.empty()) {
    connection.execute("DELETE FROM archives WHERE id = ?", id);
  } else {
    connection.execute("UPDATE archives SET links = ? WHERE id = ?",
                       Blob{compress(ArchiveCodec::encode(archive))}, id);
  }
  return true;
}

}  // namespace linnet::sql
