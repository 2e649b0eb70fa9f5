#pragma once

#include "backends/sql/connection.hpp"
#include "backends/sql/links/claim_table.hpp"
#include "backends/sql/links/link_row.hpp"
#include "links/codes/code_format.hpp"
#include "links/model/audit.hpp"
#include "links/model/change.hpp"
#include "links/model/link.hpp"
#include "links/model/spending.hpp"

namespace linnet::sql {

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

  // A database that is one of several shards may have rows that are not its own, and be asked for what has
  // left it. The next six functions see to that: each refuses such a call, or leaves such rows out. The
  // defaults are for a database that holds every link.
  virtual Result<std::optional<Link>> find_held(Connection& connection, const LinkKey& key) const = 0;
  virtual Result<Links> find_all_held(Connection& connection, std::span<const LinkKey> keys) const = 0;
  /// Opens the claims, having asked for these requests' keys.
  virtual Result<std::unique_ptr<ClaimTable>> open_claims(Connection& connection,
                                                          std::span<const ClaimRequest> requests) const = 0;
  /// Fails unless the database holds just the links that this node takes it to.
  virtual Result<> check_share(Connection& /*connection*/) const { return Done{}; }
  /// SQL for a number that is not zero for the rows of `links` that the database holds.
  [[nodiscard]] virtual std::string_view held() const { return "1"; }
  /// Whether there may be rows that it does not hold.
  virtual bool may_have_strays(Connection& /*connection*/) const { return false; }

  /// For the rest of a transaction that reads in an index's order, keeps the planner from sorting instead.
  virtual void hold_to_indexes(Connection& /*connection*/) const {}
  /// For the rest of a transaction whose queries have one good plan, whatever their parameters.
  virtual void reuse_plans(Connection& /*connection*/) const {}
  /// A parameter for the id in a comparison of rows, such that an index is searched by the id too.
  [[nodiscard]] virtual std::string_view id_parameter() const { return "?"; }

  /// A link keeps its id, domain and code. An alias's row gets no audit entry.
  void update(Connection& connection, const Link& before, const Link& after, const Actor& actor) const;
  /// LinkWriter::spend_click.
  Result<std::optional<Spending>> spend_click(Connection& connection, const ClickRequest& request) const;

  /// Leaves in each link's row only what stays there once it is archived.
  virtual void mark_archived(Connection& connection, std::span<const Link> links) const = 0;

 protected:
  /// The row, and its place in the index of targets.
  virtual void replace(Connection& connection, const Link& before, const Link& after,
                       bool was_archived) const = 0;
  virtual void add_to_feed(Connection& connection, const Change& change) const = 0;

 private:
  CodeScheme scheme_;
};

}  // namespace linnet::sql
