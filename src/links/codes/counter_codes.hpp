#pragma once

#include <optional>
#include <string_view>

#include "links/codes/code_format.hpp"
#include "links/codes/permutation.hpp"

namespace linnet {

/// Turns a link's id into its generated code, and back. Any thread may call.
///
/// The first `count()` ids are the first lap, and have a code each. Steps of the counter leave most of those
/// unused, so each further lap goes over all the codes again, in an order of its own.
class CounterCodes {
 public:
  explicit CounterCodes(const CodeScheme& scheme);

  [[nodiscard]] std::uint64_t count() const { return permutation_.size(); }

  /// After the first lap, it may be taken.
  [[nodiscard]] Code code_of(LinkId id) const;

  /// The id of the first lap that has this code. Whether its link does is for the store to say.
  [[nodiscard]] std::optional<LinkId> id_of(std::string_view code) const;

  /// How far to move a counter that may have gone back in time, to pass the ids that it gave meanwhile. It is
  /// random, in case the counter goes back to the same place twice.
  [[nodiscard]] std::uint64_t rollback_step() const;

 private:
  CodeScheme scheme_;
  Permutation permutation_;
};

}  // namespace linnet
