#include "resolve/bloom_filter.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

namespace linnet {

std::size_t BloomFilter::Layer::bit(std::uint64_t hash, unsigned probe) const {
  return (hash + probe * std::rotl(hash, 32)) % bits.size();
}

bool BloomFilter::Layer::has(std::uint64_t hash) const {
  for (unsigned probe = 0; probe < probes; ++probe) {
    if (!bits[bit(hash, probe)]) return false;
  }
  return true;
}

bool BloomFilter::add(std::uint64_t hash) {
  if (may_contain(hash)) return true;
  if ((layers_.empty() || layers_.back().room == 0) && !grow()) return false;
  Layer& layer = layers_.back();
  for (unsigned probe = 0; probe < layer.probes; ++probe) layer.bits[layer.bit(hash, probe)] = true;
  --layer.room;
  return true;
}

bool BloomFilter::may_contain(std::uint64_t hash) const {
  return std::ranges::any_of(layers_, [hash](const Layer& layer) { return layer.has(hash); });
}

bool BloomFilter::grow() {
  // A full layer with k probes errs once in 2^k, so from 8 probes up all the layers together stay below
  // 1/128.
  const auto probes = static_cast<unsigned>(8 + layers_.size());
  const std::size_t capacity = std::size_t{1} << (16 + 2 * layers_.size());
  const auto bits = static_cast<std::size_t>(static_cast<double>(capacity * probes) / std::numbers::ln2);
  if (bytes_ + bits / 8 > max_bytes_) return false;
  layers_.push_back({std::vector<bool>(bits), probes, capacity});
  bytes_ += bits / 8;
  return true;
}

}  // namespace linnet
