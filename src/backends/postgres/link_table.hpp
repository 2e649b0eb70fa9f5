#pragma once

#include <atomic>

#include "backends/postgres/columns.hpp"
#include "backends/sql/link_table.hpp"
#include "links/link_copies.hpp"

namespace linnet::postgres {

/// What `links_by_target` is an index of.
std::int64_t target_hash(const Link& link);

/// The links of these keys, in order, in one statement. They are as of the feed position that comes with
/// them.
CopiedLinks find_links(Connection& connection, std::span<const LinkKey> keys);

class LinkTable final : public sql::LinkTable {
 public:
  LinkTable(const CodeScheme& scheme, std::uint64_t feed_length)
      : sql::LinkTable(scheme), feed_length_(feed_length) {}

  std::optional<Link> find(Connection& connection, const LinkKey& key) const override;
  void hollow_out(Connection& connection, std::span<const Link> links,
                  std::span<const Link> hollow) const override;

  /// With their tags, changes and audit entries. No code may be taken.
  void insert(Connection& connection, std::span<const Link> links) const;
  /// Only the rows. `ending` is the statement's.
  void write_rows(Connection& connection, std::span<const Link> links, std::string_view ending = "") const;

 private:
  void replace(Connection& connection, const Link& before, const Link& after,
               bool was_archived) const override;
  void add_to_feed(Connection& connection, const Change& change) const override;
  void add_to_feed(Connection& connection, const Columns& changes, std::size_t count) const;

  std::uint64_t feed_length_;
  mutable std::atomic<std::int64_t> changes_until_trim_ = 0;
};

}  // namespace linnet::postgres
