#pragma once

#include <optional>
#include <string_view>

#include "links/code_format.hpp"
#include "links/permutation.hpp"

namespace linnet {

/// Turns a link's id into its generated code, and back. Any thread may call.
class CounterCodes {
 public:
  explicit CounterCodes(const CodeScheme& scheme);

  [[nodiscard]] std::uint64_t count() const { return permutation_.size(); }
  /// Nothing once the ids outnumber the codes.
  [[nodiscard]] std::optional<Code> code_of(LinkId id) const;
  /// The only id that could have this code. Whether it does is for the store to say.
  [[nodiscard]] std::optional<LinkId> id_of(std::string_view code) const;

 private:
  CodeFormat format_;
  Permutation permutation_;
};

}  // namespace linnet
