#pragma once

#include <optional>
#include <string>
#include <vector>

#include "links/store/link_catalog.hpp"
#include "listing/part.hpp"

namespace linnet::listing {

/// A part whose chunk is in a file.
struct StoredPart {
  /// The file's name.
  std::uint64_t number = 0;
  Part part;
};

/// All that is kept of a workspace's index.
struct StoredIndex {
  Extent extent = Extent::without_text;
  /// The parts have every change up to here.
  AuditMark mark;
  std::vector<StoredPart> parts;
};

/// The files of one workspace's index: one for each chunk, and a **manifest** that says which of them count,
/// and which of their rows. The manifest is replaced in one step, so a crash leaves an index that is whole,
/// if behind. The functions block, and are for one thread at a time.
class IndexFolder {
 public:
  explicit IndexFolder(std::string path) : path_(std::move(path)) {}

  /// Nothing if there is no index, or if any of it is damaged or is in another version's format.
  [[nodiscard]] std::optional<StoredIndex> load() const;
  /// Refuses when the disk is nearly full, since the store needs that room more.
  [[nodiscard]] Result<StoredPart> add(std::vector<const Entry*> entries) const;
  /// Also deletes every file that the index does not have.
  Result<> save(const StoredIndex& index) const;
  void remove() const;

  /// When a question last needed the index. It outlasts a restart.
  [[nodiscard]] Instant used_at() const;
  void note_use(Instant now) const;

 private:
  [[nodiscard]] std::string path_of(std::uint64_t chunk) const;

  std::string path_;
};

}  // namespace linnet::listing
