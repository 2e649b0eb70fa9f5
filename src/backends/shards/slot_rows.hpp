// The rows that move with a slot, whether or not the database holds it. Everything here runs inside a
// transaction.

#pragma once

#include <map>

#include "backends/postgres/links/link_table.hpp"
#include "backends/sql/links/stem_table.hpp"

namespace linnet::postgres {

/// What is recorded under one idempotency key, or claimed for one target.
struct AnswerKey {
  std::int64_t caller = std::numeric_limits<std::int64_t>::min();
  std::string key;

  auto operator<=>(const AnswerKey&) const = default;
};

struct Answers {
  /// Each row as PostgreSQL writes a record, in order of item.
  std::vector<std::string> rows;
  Instant oldest = Instant::max();
};

using LinksById = std::map<LinkId, Link>;
using AnswersByKey = std::map<AnswerKey, Answers>;

/// A walk through the rows of some slots, in rising order. No statement looks at more than a few thousand
/// rows, however rare the slots' own are.
template <class Key>
struct Walk {
  Key past{};
  bool is_over = false;
};

/// Each gives the next few, which may be none before the end.
std::vector<LinkId> next_links(Connection& connection, const SlotMask& slots, Walk<LinkId>& walk);
std::vector<AnswerKey> next_answers(Connection& connection, const SlotMask& slots, Walk<AnswerKey>& walk);

std::vector<std::string> next_stems(Connection& connection, const SlotMask& slots, Walk<std::string>& walk);

/// Those that are there. Archived links come whole.
LinksById read_links(Connection& connection, std::span<const LinkId> ids);
/// Has every key, with no rows for one that is not there.
AnswersByKey read_answers(Connection& connection, std::span<const AnswerKey> keys);

/// In place of any with the same id or code. No feed or audit log hears of it.
void put_links(Connection& connection, const LinkTable& table, std::span<const Link> links);
void put_answers(Connection& connection, const AnswersByKey& answers);
void remove_stems(Connection& connection, const std::vector<std::string>& stems);
/// With their tags, and their parts of archives.
void remove_links(Connection& connection, std::span<const LinkId> ids);

}  // namespace linnet::postgres
