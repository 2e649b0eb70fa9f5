#pragma once

#include "backends/sql/links/link_table.hpp"
#include "backends/sqlite/connection.hpp"
#include "links/codes/counter_codes.hpp"

namespace linnet::sqlite {

/// A generated code decrypts to its row's id, so only other codes are indexed.
class LinkTable final : public sql::LinkTable {
 public:
  LinkTable(const CodeScheme& scheme, std::uint64_t feed_length);

  std::optional<Link> find(Connection& connection, const LinkKey& key) const;
  Result<std::optional<Link>> find_held(Connection& connection, const LinkKey& key) const override {
    return find(connection, key);
  }
  Result<Links> find_all_held(Connection& connection, std::span<const LinkKey> keys) const override;

  /// Puts a link whose row is there into the indexes of codes and tags.
  void index(Connection& connection, const Link& link) const;

  /// False, with nothing changed, if the code is taken.
  [[nodiscard]] bool insert(Connection& connection, const Link& link) const;
  void hollow_out(Connection& connection, std::span<const Link> links,
                  std::span<const Link> hollow) const override;

 private:
  [[nodiscard]] bool needs_index(const LinkKey& key, LinkId id) const {
    return !counter_codes_ || counter_codes_->id_of(key.code) != id;
  }
  void replace(Connection& connection, const Link& before, const Link& after,
               bool was_archived) const override;
  void add_to_feed(Connection& connection, const Change& change) const override;

  /// Absent if codes are not made from ids.
  std::optional<CounterCodes> counter_codes_;
  std::uint64_t feed_length_;
};

}  // namespace linnet::sqlite
