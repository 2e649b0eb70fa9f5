#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "links/ids.hpp"

namespace linnet {

struct Click {
  LinkId link{};
  Instant at;
  /// How many visits this stands for. More than 1 only where detail was shed.
  std::uint64_t weight = 1;
  bool is_bot = false;

  bool operator==(const Click&) const = default;
};

/// The stored form of a batch, which docs/storage.md describes.
std::string encode_batch(std::span<const Click> clicks);
Result<std::vector<Click>> decode_batch(std::string_view bytes);

}  // namespace linnet
