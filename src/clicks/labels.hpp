#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace linnet {

/// A text, as its index in a Labels table. Zero is always the empty text.
enum class Label : std::uint32_t {};

/// What stands for the values that a limit left out.
inline constexpr std::string_view other_values = "(other)";

/// A table that interns the texts which clicks share, so that a click is small and quick to count. For one
/// thread.
class Labels {
 public:
  Labels() { of(""); }
  Labels(Labels&&) noexcept = default;
  Labels& operator=(Labels&&) noexcept = default;

  Label of(std::string_view text) {
    if (const auto known = labels_.find(text); known != labels_.end()) return known->second;
    const Label label{static_cast<std::uint32_t>(texts_.size())};
    labels_.emplace(texts_.emplace_back(text), label);
    return label;
  }

  [[nodiscard]] const std::string& text(Label label) const { return texts_[static_cast<std::size_t>(label)]; }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  std::deque<std::string> texts_;
  absl::flat_hash_map<std::string_view, Label> labels_;
};

}  // namespace linnet
