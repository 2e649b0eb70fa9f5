#include "cli/commands/move_command.hpp"

#include <fmt/ranges.h>

#include "app/data/move.hpp"
#include "backends/postgres/client/server.hpp"
#include "backends/shards/reshard.hpp"
#include "cli/output/progress.hpp"

namespace linnet::cli {

Exit move_data(const SettingSources& sources, const std::string& url) {
  const auto loaded = load_settings(sources);
  if (!loaded) return misused(loaded.error().message);
  const bool is_clickhouse = url.starts_with("http");
  const Result<clickhouse::Url> clickhouse = clickhouse::Url::parse(url);
  if (is_clickhouse && !clickhouse) return misused("--to: " + clickhouse.error().message);
  if (const Result<> checked = postgres::check_url(url); !is_clickhouse && !checked)
    return misused("--to: " + checked.error().message + " ClickHouse's starts with http.");

  Progress progress;
  const ShowProgress show = std::bind_front(&Progress::show, &progress);
  const Result<> moved = is_clickhouse ? move_to_clickhouse(loaded->settings, *clickhouse, show)
                                       : move_to_postgres(loaded->settings.data_directory, url, show);
  progress.finish();
  if (!moved) return fail(moved.error().message);
  return print(fmt::format("Everything was moved and verified. Run each node with {} set to that URL.\n",
                           is_clickhouse ? "clickhouse.url" : "store.url"));
}

Exit reshard_store(const SettingSources& sources) {
  const auto loaded = load_settings(sources);
  if (!loaded) return misused(loaded.error().message);
  const postgres::StoreOptions& store = loaded->settings.store;
  if (store.shards.empty())
    return misused(
        "Set store.url to the home database, and store.shard_urls to every shard, with new ones last.");

  Progress progress;
  const auto outcome = postgres::reshard(store, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!outcome) return fail(outcome.error().message);
  return print(fmt::format("{} The shards now hold {} slots.\n",
                           outcome->moved_slots == 0
                               ? "No slot had to move."
                               : fmt::format("Moved and verified {} slots, with {} links.",
                                             outcome->moved_slots, outcome->moved_links),
                           fmt::join(outcome->slots, ", ")));
}

}  // namespace linnet::cli
