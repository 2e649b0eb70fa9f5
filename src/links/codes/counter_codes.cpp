#include "links/codes/counter_codes.hpp"

#include <algorithm>

namespace linnet {
namespace {

std::uint64_t count_codes(const CodeFormat& format) {
  std::uint64_t count = 1;
  for (unsigned i = 0; i < format.length; ++i) count *= format.digits().size();
  return count;
}

}  // namespace

CounterCodes::CounterCodes(const CodeScheme& scheme)
    : scheme_(scheme), permutation_(scheme.key, count_codes(scheme.format)) {}

Code CounterCodes::code_of(LinkId id) const {
  const auto number = static_cast<std::uint64_t>(id);
  const std::uint64_t lap = number / count();
  SipKey key = scheme_.key;
  for (std::size_t i = 0; i < sizeof lap; ++i) key.at(i) ^= static_cast<unsigned char>(lap >> (8 * i));
  const std::uint64_t scrambled = Permutation(key, count()).forward(number % count());
  return Code::trusted(scheme_.format.spell(scrambled, scheme_.format.length));
}

std::optional<LinkId> CounterCodes::id_of(std::string_view code) const {
  const auto number = scheme_.format.read(code);
  if (!number) return std::nullopt;
  return LinkId{permutation_.backward(*number)};
}

std::uint64_t CounterCodes::rollback_step() const {
  // A lease of this size must fit in 32 bits.
  constexpr std::uint64_t ample = 2'000'000'000;
  const auto for_short_codes = std::min<std::uint64_t>(count() / 16, 1'000'000);
  const std::uint64_t least = 1 + std::clamp(count() / 8192, for_short_codes, ample);
  return least + random_number() % least;
}

}  // namespace linnet
