#pragma once

#include <atomic>

#include "backends/postgres/client/columns.hpp"
#include "backends/postgres/holdings.hpp"
#include "backends/sql/links/link_table.hpp"

namespace linnet::postgres {

/// What `links_by_target` is an index of.
std::int64_t target_hash(const Link& link);

struct FoundLinks {
  /// They are as new as this.
  FeedMark mark{};
  /// For each key: its link, nothing, or `misrouted`.
  std::vector<Result<std::optional<Link>>> links;
};

class LinkTable final : public sql::LinkTable {
 public:
  LinkTable(const CodeScheme& scheme, std::uint64_t feed_length, ShardIdentity identity,
            std::shared_ptr<KnownSlots> known = std::make_shared<KnownSlots>());

  [[nodiscard]] ShardIdentity identity() const { return identity_; }
  [[nodiscard]] KnownSlots& known_slots() const { return *known_; }

  /// In one statement.
  FoundLinks find_all(Connection& connection, std::span<const LinkKey> keys) const;

  Result<std::optional<Link>> find_held(Connection& connection, const LinkKey& key) const override;
  Result<Links> find_all_held(Connection& connection, std::span<const LinkKey> keys) const override;
  Result<> check_share(Connection& connection) const override;
  bool may_have_strays(Connection& connection) const override;
  [[nodiscard]] std::string_view held() const override { return held_; }
  Result<std::unique_ptr<sql::ClaimTable>> open_claims(Connection& connection,
                                                       std::span<const ClaimRequest> requests) const override;
  void hold_to_indexes(Connection& connection) const override;
  void reuse_plans(Connection& connection) const override;
  void mark_archived(Connection& connection, std::span<const Link> links) const override;

  /// With their changes and audit entries. No code may be taken.
  void insert(Connection& connection, std::span<const Link> links) const;
  /// These two write only the rows.
  void write_links(Connection& connection, std::span<const Link> links) const;
  void insert_rows(Connection& connection, std::span<const sql::LinkRow> rows) const;

 private:
  void add_row(Columns& rows, const Link& link, sql::RowForm form) const;
  void replace(Connection& connection, const Link& before, const Link& after,
               bool was_archived) const override;
  void add_to_feed(Connection& connection, const Change& change) const override;
  void add_to_feed(Connection& connection, const Columns& changes) const;

  std::uint64_t feed_length_;
  ShardIdentity identity_;
  std::shared_ptr<KnownSlots> known_;
  std::string held_;
  std::string find_sql_;
  mutable std::atomic<std::int64_t> changes_until_trim_ = 0;
};

}  // namespace linnet::postgres
