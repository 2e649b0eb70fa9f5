// Fills a click store with 30 days of clicks, folded and packed as a server would have left them.
//
// Usage: click_history CLICKS_DB CLICKS LINKS. The links are those with the ids 1 to LINKS, and link 1 is the
// most clicked. With 1 link, it takes every click.

#include <cmath>
#include <random>

#include "backends/sqlite/stores.hpp"
#include "clicks/city_label.hpp"
#include "clicks/click_batch.hpp"

namespace {

using namespace linnet;

class Traffic {
 public:
  explicit Traffic(std::uint64_t links) : links_(links) {}

  /// Each is a new visitor's, which is the most that the store can be asked to keep.
  ClickBatch clicks(std::size_t count, Instant start, Milliseconds span) {
    ClickBatch batch;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t id = (zipf(links_) - 1) * scatter % links_ + 1;
      Click click{{LinkId{id}, first_workspace, default_domain},
                  start + span * static_cast<std::int64_t>(i) / static_cast<std::int64_t>(count),
                  1,
                  static_cast<Visitor>(chance_()),
                  chance_() % 20 == 0};
      describe(click, batch.labels);
      batch.clicks.push_back(click);
    }
    return batch;
  }

 private:
  /// A prime, so that popular links are not neighbours.
  static constexpr std::uint64_t scatter = 2'654'435'761;

  /// A city lies in one country and one region. Every other trait is drawn by itself, which leaves the least
  /// to be compressed.
  void describe(Click& click, Labels& labels) {
    constexpr ByTrait<std::uint64_t> value_counts{
        {200, 400, 4, 60, 12, 20, 1, 15, 7, 20, 6, 100, 200, 30, 4}};
    constexpr std::array devices{"mobile", "desktop", "tablet", "tv"};
    ByTrait<std::uint64_t> values;
    for (const Trait trait : all_traits) {
      values[trait] = zipf(value_counts[trait]);
      click.traits[trait] = labels.of(fmt::format("{}-{}", trait_names[trait], values[trait]));
    }
    const std::string country{static_cast<char>('A' + values[Trait::country] / 26),
                              static_cast<char>('A' + values[Trait::country] % 26)};
    const std::string region = fmt::format("Region {}, {}", values[Trait::region], country);
    const std::string position = fmt::format("{}.{},{}.{}", values[Trait::region], values[Trait::city],
                                             values[Trait::country] / 2, values[Trait::city]);
    click.traits[Trait::country] = labels.of(country);
    click.traits[Trait::region] = labels.of(region);
    click.traits[Trait::city] =
        labels.of(city_label(fmt::format("City {}, {}", values[Trait::city], region), position));
    click.traits[Trait::referrer] = labels.of(fmt::format("www.site-{}.example", values[Trait::referrer]));
    click.traits[Trait::device] = labels.of(devices.at(values[Trait::device] - 1));
    if (!click.is_bot) click.traits[Trait::bot_kind] = {};
  }

  std::uint64_t zipf(std::uint64_t count) {
    const double share = std::uniform_real_distribution<double>()(chance_);
    return static_cast<std::uint64_t>(std::pow(static_cast<double>(count + 1), share));
  }

  std::uint64_t links_;
  std::mt19937_64 chance_{1};
};

void fill(const std::string& path, std::size_t count, std::uint64_t links) {
  constexpr int folds = 30 * 24 * 4;
  const Log log(LogLevel::warning);
  Metrics metrics;
  const auto store = sqlite::open_click_store(path, log, metrics).value();
  const Instant end = SystemClock().now();
  const Instant start = day_of(end) - std::chrono::days(29);
  const Milliseconds step = (end - start) / folds;
  Traffic traffic(links);
  for (int i = 0; i < folds; ++i) {
    const ClickBatch batch =
        traffic.clicks(count * (i + 1) / folds - count * i / folds, start + step * i, step);
    store->fold({1, {{i + 1UL, batch.encode()}}}).wait().value();
    while (store->tidy({}, start + step * (i + 1)).wait().value()) {
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  fill(arguments.at(0), std::stoull(arguments.at(1)), std::stoull(arguments.at(2)));
  return 0;
} catch (const std::exception& failure) {
  std::ignore = std::fputs(failure.what(), stderr);
  return 1;
}
