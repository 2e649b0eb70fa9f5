#include "links/counter_codes.hpp"

namespace linnet {
namespace {

std::uint64_t count_codes(const CodeFormat& format) {
  std::uint64_t count = 1;
  for (unsigned i = 0; i < format.length; ++i) count *= format.digits().size();
  return count;
}

}  // namespace

CounterCodes::CounterCodes(const CodeScheme& scheme)
    : format_(scheme.format), permutation_(scheme.key, count_codes(scheme.format)) {}

std::optional<Code> CounterCodes::code_of(LinkId id) const {
  const auto number = static_cast<std::uint64_t>(id);
  if (number >= permutation_.size()) return std::nullopt;
  return Code::trusted(format_.spell(permutation_.forward(number), format_.length));
}

std::optional<LinkId> CounterCodes::id_of(std::string_view code) const {
  const auto number = format_.read(code);
  if (!number) return std::nullopt;
  return LinkId{permutation_.backward(*number)};
}

}  // namespace linnet
