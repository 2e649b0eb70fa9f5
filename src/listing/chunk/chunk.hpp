#pragma once

#include <memory>
#include <optional>

#include "base/result.hpp"
#include "base/system/file.hpp"
#include "links/model/link_query.hpp"
#include "listing/chunk/entry.hpp"
#include "listing/chunk/sections.hpp"

namespace linnet::listing {

/// Up to 65,535 entries in order of age, which never change. Any thread may call.
///
/// Its **head** has all but the texts, as a column for each field. In a file, the head is mapped into memory,
/// and the texts and their trigram filter follow it and are read as they are needed. A read that fails
/// throws.
class Chunk {
 public:
  /// For a few entries. It has no trigram filter, and can be listed only by age and in `order`, if that is
  /// given.
  static std::shared_ptr<const Chunk> in_memory(std::vector<const Entry*> entries,
                                                std::optional<LinkOrder> order);
  /// Makes the file, durably.
  static Result<std::shared_ptr<const Chunk>> write(std::vector<const Entry*> entries,
                                                    const std::string& path);
  /// Fails if the file is not whole.
  static Result<std::shared_ptr<const Chunk>> open(const std::string& path);

  [[nodiscard]] std::size_t size() const { return by_id.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::optional<Row> row_of(LinkId id) const;
  [[nodiscard]] Lifecycle lifecycle(Row row) const {
    const Flags its = flags[row];
    return {expires_at[row], its.state, its.is_deleted, its.is_exhausted};
  }

  /// The texts of the rows from `first` to `last`, end to end. The view lasts until `buffer` changes.
  std::string_view read_texts(Row first, Row last, std::string& buffer) const;
  /// Every row whose text has the word, and maybe others.
  [[nodiscard]] RowSet may_have(std::string_view word) const;

  struct Flags {
    LinkState state = LinkState::active;
    bool is_deleted = false;
    bool is_exhausted = false;

    bool operator==(const Flags&) const = default;
  };

  Column<LinkId> ids;
  Column<Instant> created_at;
  Column<Instant> starts_at;
  Column<Instant> expires_at;
  Column<Flags> flags;
  Column<DomainId> domains;
  Column<std::uint64_t> earlier_clicks;
  Column<std::uint64_t> earlier_bot_clicks;
  Texts codes;
  Postings tags;
  Postings hosts;
  /// Where each row's text starts, and where the last ends.
  std::span<const std::uint32_t> text_starts;
  /// The rows in other orders. Equals go by age.
  std::span<const Row> by_id;
  std::span<const Row> by_code;
  std::span<const Row> by_title;
  std::span<const Row> by_target;
  /// The rows that may have another status than active.
  std::span<const Row> unusual;

 private:
  void take_head(std::string_view head);
  void read_file(std::size_t offset, std::span<char> room) const;

  std::span<const std::uint32_t> common_;
  std::span<const std::uint16_t> frequent_;
  std::uint64_t seed_ = 0;
  std::size_t bytes_ = 0;
  /// These two are of a chunk in memory.
  std::string head_;
  std::string texts_;
  /// And these of one in a file.
  Descriptor file_;
  std::shared_ptr<const void> mapping_;
  std::size_t texts_offset_ = 0;
};

/// What an entry's text is sorted by, for the order of titles or of targets.
std::string_view sorted_part(std::string_view text, LinkOrder order);

}  // namespace linnet::listing
