#include "backends/sql/links/positional_format.hpp"

#include "backends/sql/links/archive.hpp"
#include "base/bytes/compression.hpp"
#include "base/bytes/varint.hpp"

namespace linnet::sql {
namespace {

/// The behaviour is as LinkOptions::encode still writes it. With a flag, the imported clicks follow.
LinkOptions positional_options(std::string_view bytes) {
  constexpr std::uint64_t has_earlier_clicks = 4;
  LinkOptions options = LinkOptions::decode(bytes);
  // What follows the split meant something else then.
  options.expired_url.clear();
  VarintReader in(bytes);
  if ((in.read() & has_earlier_clicks) == 0) return options;
  if (const bool has_start = in.read() != 0; has_start) in.read();
  in.read();
  // The password's hash, the rules and the split.
  for (int texts = 0; texts < 3; ++texts) in.read_text();
  options.earlier = {in.read(), in.read(), in.read(), in.read(), in.read()};
  return options;
}

Link read_positional_link(Query& row) {
  Link link{.id = row.read<LinkId>(),
            .domain = row.read<DomainId>(),
            .workspace = row.read<WorkspaceId>(),
            .creator = row.read<CallerId>(),
            .code = Code::trusted(row.read<std::string>()),
            .target = TargetUrl::trusted(row.read<std::string>()),
            .redirect_type = row.read<RedirectType>()};
  link.lifecycle.state = row.read<LinkState>();
  link.lifecycle.is_deleted = row.read<bool>();
  link.lifecycle.expires_at = row.read_or(Lifecycle::never);
  link.title = row.read<std::string>();
  link.tags = split_tags(row.read<std::string_view>());
  link.metadata = row.read<std::string>();
  link.created_at = row.read<Instant>();
  link.updated_at = row.read<Instant>();
  link.version = row.read<std::uint32_t>();
  link.options = positional_options(row.read<std::string_view>());
  link.clicks_spent = row.read<std::uint64_t>();
  return link;
}

std::vector<Link> positional_archive(std::string_view bytes) {
  std::vector<Link> links;
  for (VarintReader in(bytes); !in.at_end() && !in.failed();) {
    Link& link = links.emplace_back();
    link.id = LinkId{in.read()};
    link.target = TargetUrl::trusted(std::string(in.read_text()));
    link.title = in.read_text();
    link.metadata = in.read_text();
    link.options = positional_options(in.read_text());
  }
  return links;
}

constexpr std::size_t claims_at_once = 2000;

void take_stems(Connection& connection, ClaimMap& claims) {
  for (Query rows = connection.query(R"(
           DELETE FROM stems WHERE stem IN (SELECT stem FROM stems ORDER BY stem LIMIT ?)
           RETURNING stem, workspace_id, link_id)",
                                     claims_at_once);
       rows.next();) {
    const ClaimKey key = ClaimKey::of_stem({default_domain, rows.read<std::string>()});
    claims[key] = NameClaim{.workspace = rows.read<WorkspaceId>(), .link = rows.read<LinkId>()};
  }
}

void take_answers(Connection& connection, ClaimMap& claims) {
  const std::string sql = fmt::format(R"(
      DELETE FROM create_answers WHERE ({0}) IN (SELECT {0} FROM create_answers ORDER BY {0} LIMIT ?)
      RETURNING {0}, answered_at, fingerprint, was_reused, {1})",
                                      "caller_id, idempotency_key, item", positional_columns);
  for (Query rows = connection.query(sql, claims_at_once); rows.next();) {
    // The claims on targets were those of the caller -1.
    const auto caller = rows.read<std::int64_t>();
    const ClaimKey key{caller < 0 ? ClaimKind::reuse_turn : ClaimKind::idempotency_key,
                       static_cast<std::uint64_t>(std::max<std::int64_t>(caller, 0)),
                       rows.read<std::string>(), rows.read<std::uint32_t>()};
    const auto answered_at = rows.read<Instant>();
    auto fingerprint = rows.read<std::string>();
    const bool was_reused = rows.read<bool>();
    claims[key] = answer_claim({read_positional_link(rows), was_reused}, std::move(fingerprint), answered_at);
  }
}

}  // namespace

std::vector<LinkRow> read_positional_rows(Connection& connection, std::string_view table, LinkId past,
                                          std::size_t count) {
  const std::string sql = fmt::format(R"(
      SELECT {}, CASE target WHEN '' THEN (SELECT 1 FROM archived_links WHERE link_id = id) END
      FROM {} WHERE id > ? ORDER BY id LIMIT ?)",
                                      positional_columns, table);
  std::vector<LinkRow> stored;
  for (Query rows = connection.query(sql, past, count); rows.next();) {
    Link link = read_positional_link(rows);
    const RowForm form = rows.read_or(false) ? RowForm::archived : form_of(link);
    stored.push_back({std::move(link), form});
  }
  return stored;
}

std::size_t convert_archives(Connection& connection) {
  std::vector<std::pair<std::int64_t, std::string>> archives;
  const std::int64_t past = conversion_mark(connection, "archives");
  for (Query rows =
           connection.query("SELECT id, links FROM archives WHERE id > ? ORDER BY id LIMIT 100", past);
       rows.next();) {
    const auto id = rows.read<std::int64_t>();
    archives.emplace_back(id, rows.read<std::string>());
  }
  for (const auto& [id, stored] : archives) {
    // One that is damaged stays as it is, and fails only the reads of its own links.
    if (const auto frame = decompress(stored))
      connection.execute("UPDATE archives SET links = ? WHERE id = ?",
                         Blob{encode_archive(positional_archive(frame->bytes))}, id);
  }
  if (!archives.empty()) set_conversion_mark(connection, "archives", archives.back().first);
  return archives.size();
}

ClaimMap take_positional_claims(Connection& connection) {
  ClaimMap claims;
  take_stems(connection, claims);
  take_answers(connection, claims);
  return claims;
}

std::int64_t conversion_mark(Connection& connection, std::string_view part) {
  return connection
      .single<std::int64_t>("SELECT mark FROM job_marks WHERE job = ?", fmt::format("conversion of {}", part))
      .value_or(0);
}

void set_conversion_mark(Connection& connection, std::string_view part, std::int64_t mark) {
  connection.execute("INSERT INTO job_marks VALUES (?1, ?2) ON CONFLICT (job) DO UPDATE SET mark = ?2",
                     fmt::format("conversion of {}", part), mark);
}

}  // namespace linnet::sql
