#pragma once

#include "backends/sql/links/link_table.hpp"
#include "backends/sqlite/connection.hpp"
#include "links/codes/counter_codes.hpp"

namespace linnet::sqlite {

/// Writes only the row, whose id must be new.
void insert_row(Connection& connection, const Link& link, sql::RowForm form);

/// A generated code decrypts to its row's id, so only other codes are indexed.
class LinkTable final : public sql::LinkTable {
 public:
  LinkTable(const CodeScheme& scheme, std::uint64_t feed_length);

  std::optional<Link> find(Connection& connection, const LinkKey& key) const;
  Result<std::optional<Link>> find_held(Connection& connection, const LinkKey& key) const override {
    return find(connection, key);
  }
  Result<Links> find_all_held(Connection& connection, std::span<const LinkKey> keys) const override;

  /// Puts a link whose row is there into the index of codes.
  void index(Connection& connection, const Link& link) const;

  /// The first step of a create. False, with nothing changed, if a stored link has the code.
  [[nodiscard]] bool take_code(Connection& connection, const Link& link, const LinkKey& key) const;
  /// The second step, which writes the links with their entries in the feed and the audit log.
  void insert(Connection& connection, std::span<const Link* const> links) const;
  void mark_archived(Connection& connection, std::span<const Link> links) const override;

  Result<std::unique_ptr<sql::ClaimTable>> open_claims(Connection& connection,
                                                       std::span<const ClaimRequest> requests) const override;
  /// Without a collation SQLite searches by the date alone, and reads on through all the links that share it.
  [[nodiscard]] std::string_view id_parameter() const override { return "? COLLATE BINARY"; }

 private:
  [[nodiscard]] bool needs_index(const LinkKey& key, LinkId id) const {
    return !counter_codes_ || counter_codes_->id_of(key.code) != id;
  }
  void replace(Connection& connection, const Link& before, const Link& after,
               bool was_archived) const override;
  void add_to_feed(Connection& connection, const Change& change) const override;

  /// Drops the feed's oldest entries now and then. Call it right after `added` entries were written.
  void trim_feed(Connection& connection, std::size_t added) const;

  /// Absent if codes are not made from ids.
  std::optional<CounterCodes> counter_codes_;
  std::uint64_t feed_length_;
};

}  // namespace linnet::sqlite
