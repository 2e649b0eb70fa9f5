#include "resolve/epochs.hpp"

#include <algorithm>

namespace linnet {

Epochs::Reader& Epochs::add_reader() {
  const std::scoped_lock lock(mutex_);
  return readers_.emplace_back();
}

std::uint64_t Epochs::oldest_in_use() const {
  const std::scoped_lock lock(mutex_);
  std::uint64_t oldest = idle;
  for (const Reader& reader : readers_) oldest = std::min(oldest, reader.entered_.load());
  return oldest;
}

}  // namespace linnet
