#pragma once

#include "backends/clickhouse/client.hpp"
#include "clicks/click_events.hpp"

namespace linnet::clickhouse {

/// Gathers events for one insert into the table `clicks`. Storing an event twice changes no figure. For one
/// thread.
class Intake {
 public:
  void add(const ClickEvent& event);

  /// Inserts the events, but for those of erased links and of sealed days, whose roll-ups are final. Returns
  /// how many clicks were left out for being of a sealed day. Blocks, and throws Failure.
  std::uint64_t store(Client& client) const;

 private:
  struct Row {
    LinkId link;
    Instant at;
    std::uint64_t weight;
    std::size_t end;
  };

  RowWriter out_;
  std::vector<Row> rows_;
};

struct MessageCounts {
  std::size_t rejected = 0;
  std::uint64_t too_late = 0;
};

/// Stores Kafka's messages as clicks, and puts any that is not a valid event into `rejected_messages`.
/// Blocks, and throws Failure.
MessageCounts store_messages(Client& client, std::span<const StreamMessage> messages);

}  // namespace linnet::clickhouse
