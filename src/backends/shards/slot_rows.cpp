#include "backends/shards/slot_rows.hpp"

#include "backends/sql/links/archive.hpp"

namespace linnet::postgres {
namespace {

constexpr std::size_t window = 1000;

/// `read` takes a row that `ask` gives, and gives its slot and its key.
template <class Key, class Ask, class Read>
std::vector<Key> walk_on(const SlotMask& slots, Walk<Key>& walk, const Ask& ask, const Read& read) {
  // Nodes' writes wait behind each part that is written.
  constexpr std::size_t enough = 500;
  constexpr int most_windows = 100;
  std::vector<Key> found;
  for (int windows = 0; windows < most_windows && found.size() < enough && !walk.is_over; ++windows) {
    std::size_t count = 0;
    for (Query rows = ask(); rows.next(); ++count) {
      auto [slot, key] = read(rows);
      const bool is_wanted = slots.at(static_cast<std::size_t>(slot)) != 0;
      walk.past = std::move(key);
      if (is_wanted && (found.empty() || found.back() != walk.past)) found.push_back(walk.past);
    }
    walk.is_over = count < window;
  }
  return found;
}

Columns as_rows(std::span<const LinkId> ids) {
  Columns rows;
  for (const LinkId id : ids) rows.add(id);
  return rows;
}

std::vector<LinkId> read_ids(Query rows) {
  std::vector<LinkId> ids;
  while (rows.next()) ids.push_back(rows.read<LinkId>());
  return ids;
}

}  // namespace

std::vector<LinkId> next_links(Connection& connection, const SlotMask& slots, Walk<LinkId>& walk) {
  return walk_on(
      slots, walk,
      [&] {
        return connection.query("SELECT slot, id FROM links WHERE id > ? ORDER BY id LIMIT ?", walk.past,
                                window);
      },
      [](Query& row) {
        const auto slot = row.read<Slot>();
        return std::pair(slot, row.read<LinkId>());
      });
}

std::vector<AnswerKey> next_answers(Connection& connection, const SlotMask& slots, Walk<AnswerKey>& walk) {
  const auto ask = [&] {
    return connection.query(R"(
        SELECT linnet_slot_of_answer(idempotency_key), caller_id, idempotency_key FROM create_answers
        WHERE (caller_id, idempotency_key) > (?, ?) ORDER BY caller_id, idempotency_key LIMIT ?)",
                            walk.past.caller, Blob{walk.past.key}, window);
  };
  return walk_on(slots, walk, ask, [](Query& row) {
    const auto slot = row.read<Slot>();
    return std::pair(slot, AnswerKey{row.read<std::int64_t>(), row.read<std::string>()});
  });
}

/// The empty text is a stem too, so each window starts with the last one's end.
std::vector<std::string> next_stems(Connection& connection, const SlotMask& slots, Walk<std::string>& walk) {
  const auto ask = [&] {
    return connection.query("SELECT stem FROM stems WHERE stem >= ? ORDER BY stem LIMIT ?", walk.past,
                            window);
  };
  return walk_on(slots, walk, ask, [](Query& row) {
    const auto stem = row.read<std::string>();
    return std::pair(slot_of({default_domain, stem}), stem);
  });
}

LinksById read_links(Connection& connection, std::span<const LinkId> ids) {
  LinksById links;
  if (ids.empty()) return links;
  static const std::string sql =
      fmt::format("SELECT {} FROM links WHERE id = ANY (ARRAY(SELECT * FROM {{}}))", sql::link_columns);
  for (Query rows(as_rows(ids).run(connection, sql)); rows.next();) {
    Link link = unarchive(connection, read_link(rows));
    const LinkId id = link.id;
    links.emplace(id, std::move(link));
  }
  return links;
}

AnswersByKey read_answers(Connection& connection, std::span<const AnswerKey> keys) {
  AnswersByKey answers;
  Columns wanted;
  for (const AnswerKey& key : keys) {
    if (answers.emplace(key, Answers()).second) wanted.add(key.caller, Blob{key.key});
  }
  if (wanted.empty()) return answers;
  connection.execute("SET LOCAL bytea_output = hex");
  for (Query rows(wanted.run(connection, R"(
           SELECT caller, key, found.* FROM {} AS wanted (caller, key), LATERAL (
             SELECT answered_at, create_answers::text FROM create_answers
             WHERE caller_id = caller AND idempotency_key = key ORDER BY item) AS found)"));
       rows.next();) {
    Answers& its = answers.at({rows.read<std::int64_t>(), rows.read<std::string>()});
    its.oldest = std::min(its.oldest, rows.read<Instant>());
    its.rows.push_back(rows.read<std::string>());
  }
  return answers;
}

void put_links(Connection& connection, const LinkTable& table, std::span<const Link> links) {
  if (links.empty()) return;
  Columns names;
  for (const Link& link : links) names.add(link.id, link.domain, table.key_of(link.domain, link.code).code);
  remove_links(connection, read_ids(Query(names.run(connection, R"(
      SELECT found.id FROM {} AS given (its_id, its_domain, its_code), LATERAL (
        SELECT id FROM links WHERE id = its_id
        UNION SELECT id FROM links WHERE domain_id = its_domain AND code_key = its_code) AS found)"))));
  table.write_with_tags(connection, links);
}

void put_answers(Connection& connection, const AnswersByKey& answers) {
  if (answers.empty()) return;
  Columns keys;
  Columns rows;
  for (const auto& [key, its] : answers) {
    keys.add(key.caller, Blob{key.key});
    for (const std::string& row : its.rows) rows.add(row);
  }
  keys.run(connection, R"(
      DELETE FROM create_answers WHERE ctid = ANY (ARRAY(
        SELECT found.ctid FROM {} AS given (caller, key),
          LATERAL (SELECT ctid FROM create_answers WHERE caller_id = caller AND idempotency_key = key OFFSET 0) AS found)))")
      ->discard();
  if (!rows.empty())
    rows.run(connection, R"(
        INSERT INTO create_answers
        SELECT (answer).* FROM (SELECT line::create_answers AS answer FROM {} AS given (line) OFFSET 0) AS parsed)")
        ->discard();
}

void remove_stems(Connection& connection, const std::vector<std::string>& stems) {
  Columns rows;
  for (const std::string& stem : stems) rows.add(stem);
  if (!rows.empty())
    rows.run(connection, "DELETE FROM stems WHERE stem = ANY (ARRAY(SELECT * FROM {}))")->discard();
}

void remove_links(Connection& connection, std::span<const LinkId> ids) {
  if (ids.empty()) return;
  const Columns rows = as_rows(ids);
  for (const LinkId id : read_ids(Query(rows.run(
           connection, "SELECT link_id FROM archived_links WHERE link_id = ANY (ARRAY(SELECT * FROM {}))"))))
    take_from_archive(connection, id);
  rows.run(connection, R"(
      WITH gone AS (DELETE FROM links WHERE id = ANY (ARRAY(SELECT * FROM {})) RETURNING workspace_id, tags, id)
      DELETE FROM link_tags WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM link_tags WHERE workspace_id = gone.workspace_id AND tag = its_tag AND link_id = gone.id)
        FROM gone, unnest(string_to_array(tags, chr(10))) AS its_tag)))")
      ->discard();
}

}  // namespace linnet::postgres
