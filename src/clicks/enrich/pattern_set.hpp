#pragma once

// Matching a text against many regular expressions at once, with RE2's prefilter.

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class FilteredRE2;
}

namespace linnet {

/// Finds the first of many regular expressions that matches somewhere in a text, which may be any bytes. Only
/// those whose literal parts are in the text are run. Any thread may use it.
class PatternSet {
 public:
  /// Throws if RE2 refuses a pattern.
  explicit PatternSet(const std::vector<std::string>& patterns);
  PatternSet(PatternSet&&) noexcept;
  ~PatternSet();

  [[nodiscard]] std::optional<std::size_t> first_match(std::string_view text) const;
  /// The part of `text` that a pattern's first capture group takes. Empty if the pattern has no group.
  [[nodiscard]] std::string first_group(std::size_t pattern, std::string_view text) const;

  /// The text with a space in place of every match of each pattern in turn. Unlike `first_match`, this runs
  /// every pattern.
  [[nodiscard]] std::string blank_out(std::string_view text) const;

 private:
  std::unique_ptr<re2::FilteredRE2> patterns_;
  /// The patterns' literal parts, which RE2 calls atoms, in lower case. The map finds their indexes by their
  /// first three letters.
  std::vector<std::string> atoms_;
  absl::flat_hash_map<std::string_view, std::vector<int>> atoms_by_start_;
};

}  // namespace linnet
