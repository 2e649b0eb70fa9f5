#include "backends/postgres/client/pool.hpp"

#include "backends/postgres/schema.hpp"

namespace linnet::postgres {
namespace {

struct Shape {
  const char* label;
  const char* name;
  std::string_view write_lock;
  bool writes;
  bool reads;
  bool scans;
};

/// In the order of Purpose.
constexpr std::array<Shape, 4> shapes{{{"link", "The link store", link_write_lock, true, true, true},
                                       {"click", "The click store", click_write_lock, true, true, true},
                                       {"cluster", "The store of the nodes' turns", "", true, false, false},
                                       {"replica", "A read replica", "", false, true, false}}};

}  // namespace

std::unique_ptr<sql::Database> make_pool(Purpose purpose, const StoreOptions& options, const Log& log,
                                         Metrics& metrics, ShardNumber shard) {
  const Shape& shape = shapes.at(static_cast<std::size_t>(purpose));
  const bool is_clicks = purpose == Purpose::clicks;
  const auto number = static_cast<unsigned>(shard);
  const std::string label = shard == home ? shape.label : fmt::format("{}-{}", shape.label, number);
  const std::string name = shard == home ? shape.name : fmt::format("{} of shard {}", shape.name, number);
  const auto breaker = std::make_shared<Breaker>(label, name, log, metrics);
  // A click transaction may pause for longer: a fold is slow on a busy core, and no request waits for it.
  const Milliseconds longest_pause = is_clicks ? options.timeout * 6 : options.timeout * 3 / 5;
  const auto server = std::make_shared<Server>(options.url, purpose != Purpose::replica, options.timeout,
                                               longest_pause, std::string(shape.write_lock), breaker);
  const auto connections = [&](bool is_wanted, std::size_t count) {
    sql::Connections made(is_wanted ? count : 0);
    for (auto& connection : made) connection = std::make_unique<ServerConnection>(server);
    return made;
  };
  sql::DatabaseParts parts{label,
                           connections(shape.writes, 1),
                           connections(shape.reads, options.readers),
                           connections(shape.scans, options.readers),
                           is_clicks ? Priority::low : Priority::normal,
                           breaker};
  return std::make_unique<sql::Database>(std::move(parts), log, metrics);
}

std::unique_ptr<SegmentStore> open_click_store(const StoreOptions& options, const Log& log,
                                               Metrics& metrics) {
  return sql::make_click_store(make_pool(Purpose::clicks, options, log, metrics), sql::Adding::to_blocks,
                               log);
}

}  // namespace linnet::postgres
