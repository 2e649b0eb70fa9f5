#include "clicks/capture/sampler.hpp"

namespace linnet {

void Sampler::add(const Click& click) {
  const Second second = std::chrono::floor<Seconds>(click.at);
  if (is_viral(click.link.id, second)) {
    merge(click, second);
  } else {
    batch_.clicks.push_back(click);
  }
}

void Sampler::start_batch() {
  kinds_.clear();
  samples_.clear();
  sketches_.clear();
}

bool Sampler::is_viral(LinkId link, Second second) {
  // Another thread's ring may still hold clicks of the second before. They are let through uncounted.
  if (second == second_ - Seconds(1)) return false;
  if (std::exchange(second_, second) != second) {
    warmth_ = {};
    clicks_in_second_.clear();
  }
  constexpr std::uint8_t warm = 64;
  std::uint8_t& warmth = warmth_[static_cast<std::uint64_t>(link) % warmth_.size()];
  if (warmth == warm) return ++clicks_in_second_[link] > most_in_second;
  ++warmth;
  return false;
}

void Sampler::merge(const Click& click, Second second) {
  const Group group{click.link.id, second.time_since_epoch().count(), click.is_bot};
  if (!click.is_bot) {
    const auto [sketch, is_new] = sketches_.try_emplace(group, batch_.sketches.size());
    if (is_new) batch_.sketches.push_back({click.link, click.at, {}, {}, gap::sampled});
    batch_.sketches[sketch->second].visitors.add(click.visitor);
  }

  const std::pair kind(group, click.traits.values);
  if (const auto same = kinds_.find(kind); same != kinds_.end()) {
    batch_.clicks[same->second].weight += click.weight;
    return;
  }
  if (kinds_.size() < most_kinds) {
    kinds_.emplace(kind, batch_.clicks.size());
  } else {
    const auto [sample, is_first] = samples_.try_emplace(group);
    if (!is_first && batch_.clicks[sample->second].weight < sample_weight) {
      batch_.clicks[sample->second].weight += click.weight;
      return;
    }
    sample->second = batch_.clicks.size();
  }
  batch_.clicks.emplace_back(click).gaps |= gap::sampled;
}

}  // namespace linnet
