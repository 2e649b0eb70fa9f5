#pragma once

#include "backends/sql/connection.hpp"
#include "links/store/link_store.hpp"

namespace linnet::sql {

/// The columns that `read_link` reads and LinkValues has, in their order.
inline constexpr std::string_view link_columns =
    "id, domain_id, workspace_id, creator_id, code, target, redirect_type, state, is_deleted, expires_at, "
    "title, tags, metadata, created_at, updated_at, version, options, clicks_spent";

/// An archived link still needs `unarchive`.
Link read_link(Query& row);
std::optional<Link> link_with_id(Connection& connection, LinkId id);

/// A link's value for each of `link_columns`. The link must outlive it.
class LinkValues {
 public:
  explicit LinkValues(const Link& link);
  LinkValues(const LinkValues&) = delete;
  LinkValues& operator=(const LinkValues&) = delete;

  [[nodiscard]] std::span<const Value> all() const { return values_; }

 private:
  std::string tags_;
  std::string options_;
  std::array<Value, 18> values_;
};

/// Reads and writes links, and keeps their indexes, the feed and the audit log in step. Each kind of database
/// has its own indexes. Any thread may use it, inside a transaction.
class LinkTable {
 public:
  explicit LinkTable(const CodeScheme& scheme) : scheme_(scheme) {}
  virtual ~LinkTable() = default;

  [[nodiscard]] const CodeScheme& scheme() const { return scheme_; }
  [[nodiscard]] LinkKey key_of(DomainId domain, const Code& code) const {
    return LinkKey::of(domain, code, scheme_.format.letter_case);
  }

  // A shard may have rows that are not its own, and be asked for slots that have left it. Then these four
  // give `misrouted`, or zero. By default a table holds every link.

  virtual Result<std::optional<Link>> find_held(Connection& connection, const LinkKey& key) const = 0;
  virtual Result<Links> find_all_held(Connection& connection, std::span<const LinkKey> keys) const = 0;
  /// Whether it holds just the links that this node takes it to.
  virtual Result<> check_share(Connection& /*connection*/) const { return Done{}; }
  /// SQL for a number that is not zero for the rows of `links` that it holds.
  [[nodiscard]] virtual std::string_view held() const { return "1"; }

  /// Whether it may have rows that it does not hold.
  virtual bool may_have_strays(Connection& /*connection*/) const { return false; }

  /// A link keeps its id, domain and code.
  void update(Connection& connection, const Link& before, const Link& after, const Actor& actor) const;
  /// LinkStore::spend_click.
  Result<std::optional<Spending>> spend_click(Connection& connection, const ClickRequest& request) const;

  /// Puts in place of each link the one of `hollow` that has its id, and no target.
  virtual void hollow_out(Connection& connection, std::span<const Link> links,
                          std::span<const Link> hollow) const = 0;

 protected:
  static void add_tags(Connection& connection, const Link& link);

  /// The row, and its place in the index of targets.
  virtual void replace(Connection& connection, const Link& before, const Link& after,
                       bool was_archived) const = 0;
  virtual void add_to_feed(Connection& connection, const Change& change) const = 0;

 private:
  CodeScheme scheme_;
};

}  // namespace linnet::sql
