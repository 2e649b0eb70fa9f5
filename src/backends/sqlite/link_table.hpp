#pragma once

#include <optional>
#include <string_view>

#include "backends/sqlite/connection.hpp"
#include "links/counter_codes.hpp"
#include "links/link_store.hpp"

namespace linnet::sqlite {

/// The columns that `read_link` reads, in its order.
inline constexpr std::string_view link_columns =
    "id, domain_id, workspace_id, creator_id, code, target, redirect_type, state, is_deleted, expires_at, "
    "title, tags, metadata, created_at, updated_at, version, options, clicks_spent";

/// An archived link still needs `thaw`.
Link read_link(Query& row);
/// Only the row, which takes the place of any with its id.
void write_link(Connection& connection, const Link& link);
std::optional<Link> link_with_id(Connection& connection, LinkId id);

/// Reads and writes links, and keeps their indexes, the feed and the audit log in step. Any thread may use
/// it.
class LinkTable {
 public:
  LinkTable(const CodeScheme& scheme, std::uint64_t feed_length);

  [[nodiscard]] LinkKey key_of(DomainId domain, const Code& code) const {
    return LinkKey::of(domain, code, letter_case_);
  }
  std::optional<Link> find(Connection& connection, const LinkKey& key) const;

  /// False, with nothing changed, if the code is taken.
  [[nodiscard]] bool insert(Connection& connection, const Link& link) const;
  /// A link keeps its id, domain and code.
  void update(Connection& connection, const Link& before, const Link& after, const Actor& actor) const;
  /// LinkStore::spend_click.
  std::optional<Spending> spend_click(Connection& connection, const LinkKey& key, Instant now) const;

 private:
  void add_to_feed(Connection& connection, const LinkKey& key, std::uint32_t version) const;

  LetterCase letter_case_;
  /// Absent if codes are not made from ids.
  std::optional<CounterCodes> counter_codes_;
  std::uint64_t feed_length_;
};

}  // namespace linnet::sqlite
