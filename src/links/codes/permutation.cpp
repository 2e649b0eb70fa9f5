#include "links/codes/permutation.hpp"

#include <bit>
#include <utility>

namespace linnet {
namespace {

constexpr std::uint64_t rounds = 10;

}  // namespace

Permutation::Permutation(const SipKey& key, std::uint64_t size)
    : key_(key), size_(size), half_bits_(static_cast<unsigned>(std::bit_width(size - 1) + 1) / 2) {}

std::uint64_t Permutation::forward(std::uint64_t number) const { return walk(number, Direction::forward); }

std::uint64_t Permutation::backward(std::uint64_t number) const { return walk(number, Direction::backward); }

std::uint64_t Permutation::walk(std::uint64_t number, Direction direction) const {
  const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
  while (true) {
    std::uint64_t left = number >> half_bits_;
    std::uint64_t right = number & mask;
    for (std::uint64_t step = 0; step < rounds; ++step) {
      const std::uint64_t round = direction == Direction::forward ? step : rounds - 1 - step;
      left ^= siphash(key_, round << 32 | right) & mask;
      std::swap(left, right);
    }
    // With the last swap undone, the network is its own inverse once the rounds are reversed.
    number = right << half_bits_ | left;
    if (number < size_) return number;
  }
}

}  // namespace linnet
