#include "clicks/stats/visitor_sketch.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace linnet {
namespace {

// The estimator is Otmar Ertl's, from "New cardinality estimation algorithms for HyperLogLog sketches"
// (2017). Its two series correct for empty and for full registers, so it needs no table of biases.

double sigma(double x) {
  double sum = x;
  double weight = 1;
  for (double before = -1; sum != before; weight *= 2) {
    before = sum;
    x *= x;
    sum += x * weight;
  }
  return sum;
}

double tau(double x) {
  if (x == 0 || x == 1) return 0;
  double sum = 1 - x;
  double weight = 0.5;
  for (double before = -1; sum != before; weight /= 2) {
    before = sum;
    x = std::sqrt(x);
    sum -= (1 - x) * (1 - x) * weight;
  }
  return sum / 3;
}

}  // namespace

void VisitorSketch::merge(const VisitorSketch& other) {
  for (const Visitor visitor : other.visitors_) add(visitor);
  if (!other.is_estimating()) return;
  start_estimating();
  std::ranges::transform(registers_, other.registers_, registers_.begin(), std::ranges::max);
}

std::uint64_t VisitorSketch::count() const {
  const VisitorSketch sketch = settled();
  if (!sketch.is_estimating()) return sketch.visitors_.size();
  Ranks ranks{};
  for (const std::uint8_t rank : sketch.registers_) ++ranks.at(std::min<int>(rank, rank_bits + 1));
  return estimate(ranks);
}

VisitorSketch::Sample VisitorSketch::sample() const {
  VisitorSketch sketch = settled();
  for (std::uint32_t index = 0; index < sketch.registers_.size(); ++index) {
    if (const int rank = sketch.registers_[index]; rank > 0)
      sketch.visitors_.push_back(Visitor{index << rank_bits | (rank > rank_bits ? 0 : 1U << (rank - 1))});
  }
  const bool is_estimate = sketch.is_estimating();
  return {std::move(sketch.visitors_), is_estimate};
}

void VisitorSketch::write(VarintWriter& out) const {
  const VisitorSketch sketch = settled();
  out.write(sketch.is_estimating() ? 1 : 0);
  if (sketch.is_estimating()) {
    out.write_bytes({reinterpret_cast<const char*>(sketch.registers_.data()), register_count});
    return;
  }
  out.write(sketch.visitors_.size());
  std::uint32_t last = 0;
  for (const Visitor visitor : sketch.visitors_) {
    const auto hash = static_cast<std::uint32_t>(visitor);
    out.write(hash - std::exchange(last, hash));
  }
}

VisitorSketch VisitorSketch::read(VarintReader& in) {
  VisitorSketch sketch;
  if (in.read_below(2) == 1) {
    const std::string_view bytes = in.read_bytes(register_count);
    sketch.registers_.assign(bytes.begin(), bytes.end());
    return sketch;
  }
  sketch.visitors_.resize(in.read_below(most_exact + 1));
  std::uint32_t hash = 0;
  for (Visitor& visitor : sketch.visitors_) visitor = Visitor{hash += static_cast<std::uint32_t>(in.read())};
  return sketch;
}

void VisitorSketch::settle() {
  std::ranges::sort(visitors_);
  visitors_.erase(std::ranges::unique(visitors_).begin(), visitors_.end());
  if (visitors_.size() > most_exact) start_estimating();
}

void VisitorSketch::start_estimating() {
  registers_.resize(register_count);
  for (const Visitor visitor : std::exchange(visitors_, {})) note(visitor);
}

VisitorSketch VisitorSketch::settled() const {
  VisitorSketch copy = *this;
  copy.settle();
  return copy;
}

std::uint64_t VisitorSketch::estimate(Ranks ranks) {
  ranks.front() = register_count - std::accumulate(ranks.begin() + 1, ranks.end(), 0U);
  constexpr double all = register_count;
  if (ranks.front() == register_count) return 0;
  double sum = all * tau(1 - ranks.back() / all);
  for (int rank = rank_bits; rank >= 1; --rank) sum = (sum + ranks[rank]) / 2;
  sum += all * sigma(ranks.front() / all);
  return std::llround(all * all / (2 * std::numbers::ln2 * sum));
}

}  // namespace linnet
