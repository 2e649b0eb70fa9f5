#include "clicks/visitor_sketch.hpp"

#include <array>
#include <cmath>
#include <numbers>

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
  return sketch.is_estimating() ? std::llround(sketch.estimate()) : sketch.visitors_.size();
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

double VisitorSketch::estimate() const {
  std::array<std::uint32_t, rank_bits + 2> with_rank{};
  for (const std::uint8_t rank : registers_) ++with_rank[std::min<int>(rank, rank_bits + 1)];
  constexpr double all = register_count;
  if (with_rank.front() == register_count) return 0;
  double sum = all * tau(1 - with_rank.back() / all);
  for (int rank = rank_bits; rank >= 1; --rank) sum = (sum + with_rank[rank]) / 2;
  sum += all * sigma(with_rank.front() / all);
  return all * all / (2 * std::numbers::ln2 * sum);
}

}  // namespace linnet
