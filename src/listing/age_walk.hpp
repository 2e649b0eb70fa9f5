#pragma once

#include <optional>
#include <vector>

#include "links/store/link_catalog.hpp"
#include "listing/selection.hpp"

namespace linnet::listing {

/// Reads a workspace's rows from the store in the order of a list by age, some at a time. For one call at a
/// time.
class AgeWalk {
 public:
  /// It starts past `cursor`, which is a key of that order.
  AgeWalk(LinkCatalog& store, WorkspaceId workspace, Instant now, bool is_descending,
          const std::optional<SortKey>& cursor = std::nullopt);

  [[nodiscard]] bool is_over() const { return stretches_.empty(); }
  /// `count` links, or fewer where it met the end or the rows of aliases.
  Future<Result<std::vector<Link>>> next(std::size_t count);

 private:
  /// Links that one scan of the store's index gives in order: the rightly dated, or the misdated.
  struct Stretch {
    AgePlace past;
    bool is_misdated = false;
  };

  LinkCatalog& store_;
  WorkspaceId workspace_;
  Instant latest_true_date_;
  bool is_descending_;
  std::vector<Stretch> stretches_;
};

}  // namespace linnet::listing
