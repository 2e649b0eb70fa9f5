#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "clicks/labels.hpp"

namespace linnet {

/// Adds up amounts by a key that is a small number. `take` visits only the keys that were used, so the object
/// is cheap to reuse. For one thread.
template <class Key>
class Counts {
 public:
  struct Entry {
    Key key;
    std::uint64_t count;
  };

  [[gnu::always_inline]] void add(Key key, std::uint64_t amount) {
    const auto index = static_cast<std::size_t>(key);
    if (index >= counts_.size()) [[unlikely]]
      counts_.resize(index * 2 + 1);
    if (counts_[index] == 0) [[unlikely]]
      used_.push_back(key);
    counts_[index] += amount;
  }

  /// Returns the sums in order of key, and resets them.
  std::vector<Entry> take() {
    std::ranges::sort(used_);
    std::vector<Entry> entries;
    for (const Key key : used_) {
      if (const std::uint64_t count = std::exchange(counts_[static_cast<std::size_t>(key)], 0))
        entries.push_back({key, count});
    }
    used_.clear();
    return entries;
  }

 private:
  std::vector<std::uint64_t> counts_;
  std::vector<Key> used_;
};

/// Takes the counts, largest first and ties by their text. All but the `most` largest are added up under
/// `other_values`.
inline std::vector<Counts<Label>::Entry> take_largest(Counts<Label>& counts, Labels& labels,
                                                      std::size_t most) {
  const auto comes_first = [&](const auto& a, const auto& b) {
    return a.count != b.count ? a.count > b.count : labels.text(a.key) < labels.text(b.key);
  };
  std::vector<Counts<Label>::Entry> entries = counts.take();
  if (entries.size() > most) {
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(most), comes_first);
    const Label other = labels.of(other_values);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      // The empty label means "no value", and so is never merged into "(other)".
      counts.add(i < most || entries[i].key == Label{} ? entries[i].key : other, entries[i].count);
    }
    entries = counts.take();
  }
  std::ranges::sort(entries, comes_first);
  return entries;
}

}  // namespace linnet
