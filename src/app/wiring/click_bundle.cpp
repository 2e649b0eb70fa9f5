#include "app/wiring/click_bundle.hpp"

namespace linnet {
namespace {

Countries open_countries(const std::string& path, const Log& log) {
  Result<Countries> countries = path.empty() ? Countries() : Countries::open(path);
  if (!countries) log.warning("{} Visitors' countries will be unknown.", countries.error().message);
  return std::move(countries).value_or(Countries());
}

ClickOptions click_options(const Foundation& on) {
  ClickOptions options = on.settings.clicks;
  // ClickHouse's upkeep may take long, so it has threads of its own.
  options.is_leader = on.kind.counts_in_clickhouse ? [] { return false; } : on.backends.leadership();
  if (on.kind.has_peers())
    options.relay = std::bind_front(&postgres::Coordination::relay, on.backends.cluster.get());
  if (on.kind.place == NodeKind::Place::other_region && !on.kind.counts_in_clickhouse) {
    options.fold = [home = on.backends.clicks_home.get()](Shipment shipment) {
      return home->call<std::uint64_t>({.fold = std::move(shipment)});
    };
  }
  return options;
}

}  // namespace

ClickBundle::ClickBundle(const Foundation& on, LinkBundle& links, Dispatcher& webhooks)
    : countries(open_countries(on.settings.country_database, on.log)),
      cities(on.settings.city_database.empty() ? on.settings.data_directory : on.settings.city_database,
             !on.settings.city_database.empty(), on.log),
      city_watch("city-files", Seconds(1),
                 [this] {
                   cities.look_again();
                   return ready<Result<bool>>(false);
                 }),
      top_links(on.links(), on.accounts, on.base_url.url().host.text(), on.metrics),
      pipeline(
          *on.backends.outbox, on.backends.clicks(), click_options(on),
          {.countries = countries, .cities = &cities},
          [this, &webhooks](const ClickBatch& batch) {
            webhooks.observe(batch);
            top_links.observe(batch);
          },
          on.clock, on.log, on.metrics),
      stats(on.backends.clicks(), links.list, links.find, on.settings.clicks.retention, cities),
      shared(on.accounts, on.passwords, stats, links.find, on.backends.clicks(), on.metrics),
      missed(on.backends.clicks()),
      watch(pipeline.live(), stats, links.find, on.accounts),
      erase(on.backends.clicks(), links.find, links.editor, on.accounts, on.clock) {
  if (!on.kind.has_peers()) return;
  live_relay.emplace("live-relay", Milliseconds(100), [this, cluster = on.backends.cluster.get()] {
    return cluster->pass_on_clicks(pipeline.live());
  });
}

}  // namespace linnet
