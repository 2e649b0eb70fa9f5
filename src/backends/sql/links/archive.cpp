#include "backends/sql/links/archive.hpp"

#include "base/bytes/compression.hpp"

namespace linnet::sql {
namespace {

struct Frozen {
  LinkId id;
  std::string target;
  std::string title;
  std::string metadata;
  std::string options;
};

struct Archive {
  std::int64_t id;
  std::vector<Frozen> links;
};

std::string encode(const std::vector<Frozen>& links) {
  VarintWriter out;
  for (const Frozen& link : links) {
    out.write(static_cast<std::uint64_t>(link.id));
    for (const std::string* const text : {&link.target, &link.title, &link.metadata, &link.options})
      out.write_text(*text);
  }
  return compress(out.bytes());
}

std::optional<Archive> archive_with(Connection& connection, LinkId link) {
  Query row = connection.query(
      "SELECT id, links FROM archived_links JOIN archives ON id = archive_id WHERE link_id = ?", link);
  if (!row.next()) return std::nullopt;
  Archive archive{row.read<std::int64_t>()};
  const auto frame = decompress(row.read<std::string_view>());
  if (!frame) throw Failure("an archive of links is damaged");
  using std::string;
  for (VarintReader in(frame->bytes); !in.at_end() && !in.failed();) {
    archive.links.push_back({LinkId{in.read()}, string(in.read_text()), string(in.read_text()),
                             string(in.read_text()), string(in.read_text())});
  }
  return archive;
}

}  // namespace

std::size_t archive_links(Connection& connection, const LinkTable& table, Instant expired_before) {
  // Enough to compress well, and few enough that reading one stays quick.
  constexpr std::size_t links_in_archive = 128;
  // It would look through all of those each time, while every other write waits.
  if (table.may_have_strays(connection)) return 0;
  const std::string sql =
      fmt::format("SELECT {} FROM links WHERE expires_at < ? AND target <> '' AND {} <> 0 LIMIT ?",
                  link_columns, table.held());
  std::vector<Link> links;
  for (Query rows = connection.query(sql, expired_before, links_in_archive); rows.next();)
    links.push_back(read_link(rows));
  if (links.empty()) return 0;

  std::vector<Frozen> frozen;
  frozen.reserve(links.size());
  std::vector<Link> hollow = links;
  for (Link& link : hollow) {
    // Lists by clicks read these from the row.
    const LinkOptions kept{.earlier = link.options.earlier};
    frozen.push_back({link.id, std::exchange(link.target, TargetUrl::trusted("")).text(),
                      std::exchange(link.title, ""), std::exchange(link.metadata, ""),
                      std::exchange(link.options, kept).encode()});
  }
  table.hollow_out(connection, links, hollow);
  const auto archive = connection.single<std::int64_t>("INSERT INTO archives (links) VALUES (?) RETURNING id",
                                                       Blob{encode(frozen)});
  for (const Link& link : links)
    connection.execute("INSERT INTO archived_links VALUES (?, ?)", link.id, archive);
  return links.size();
}

Link unarchive(Connection& connection, Link link) {
  if (!link.target.text().empty()) return link;
  for (Frozen& frozen : archive_with(connection, link.id).value_or(Archive()).links) {
    if (frozen.id != link.id) continue;
    link.target = TargetUrl::trusted(std::move(frozen.target));
    link.title = std::move(frozen.title);
    link.metadata = std::move(frozen.metadata);
    link.options = LinkOptions::decode(frozen.options);
    link.set_clicks_spent(
        connection.single<std::uint64_t>("SELECT clicks_spent FROM links WHERE id = ?", link.id).value_or(0));
  }
  return link;
}

bool take_from_archive(Connection& connection, LinkId link) {
  std::optional<Archive> archive = archive_with(connection, link);
  if (!archive) return false;
  std::erase_if(archive->links, [&](const Frozen& frozen) { return frozen.id == link; });
  connection.execute("DELETE FROM archived_links WHERE link_id = ?", link);
  if (archive->links.empty()) {
    connection.execute("DELETE FROM archives WHERE id = ?", archive->id);
  } else {
    connection.execute("UPDATE archives SET links = ? WHERE id = ?", Blob{encode(archive->links)},
                       archive->id);
  }
  return true;
}

}  // namespace linnet::sql
