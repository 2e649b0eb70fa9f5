#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace linnet {

/// Encoded batches, oldest first.
struct Shipment {
  struct Batch {
    /// Rises with each batch of a run.
    std::uint64_t sequence = 0;
    std::string bytes;
  };

  /// The run of a server that wrote them: a random number, so that neither a copied nor a rolled-back outbox
  /// can give a new batch an old one's name.
  std::uint64_t run = 0;
  std::vector<Batch> batches;
  bool has_more = false;
};

}  // namespace linnet
