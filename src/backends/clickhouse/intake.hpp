#pragma once

#include "backends/clickhouse/client.hpp"
#include "clicks/click_events.hpp"

namespace linnet::clickhouse {

/// Events on their way into the table `clicks`. Storing any of them again changes no figure. One thread uses
/// it.
class Intake {
 public:
  void add(const ClickEvent& event);

  /// Blocks, and throws Failure. Clicks that were erased are left out, and so are those of sealed days. It
  /// says how many those were.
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

/// Blocks, and throws Failure. A message that is no event goes into `rejected_messages`.
MessageCounts store_messages(Client& client, std::span<const StreamMessage> messages);

}  // namespace linnet::clickhouse
