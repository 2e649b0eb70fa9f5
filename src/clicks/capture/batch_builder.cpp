#include "clicks/capture/batch_builder.hpp"

namespace linnet {

void BatchBuilder::start_batch() {
  batch_.clear_rows();
  misses_.clear();
  enricher_.start_batch();
  sampler_.start_batch();
}

void BatchBuilder::add_miss(const Visit& visit) {
  // A batch lists only so many missed codes, and counts the rest under the empty code. A scan asks for each
  // code once, and should cost the store little. A misprinted link is asked for again, so repeats get twice
  // the room.
  constexpr std::size_t most_codes = 200;
  const Day day = day_of(visit.at);
  std::tuple key(visit.link.domain, day.time_since_epoch().count(),
                 as_label(percent_decode(visit.missed_code)));
  auto& code = std::get<std::string>(key);
  const std::uint64_t hash = quick_hash(code);
  const auto mark = static_cast<std::uint16_t>(hash >> 48);
  const bool is_repeat = std::exchange(missed_before_[hash % missed_before_.size()], mark) == mark;
  if (misses_.size() >= most_codes * (is_repeat ? 2 : 1) && !misses_.contains(key)) code.clear();
  const auto [place, is_new] = misses_.try_emplace(key, batch_.misses.size());
  if (is_new) batch_.misses.push_back({visit.link.domain, day, code});
  ++batch_.misses[place->second].visits;
}

}  // namespace linnet
