#pragma once

// Clicks as single events, the form that they take in Kafka and ClickHouse. Any thread may call.

#include <functional>

#include "base/result.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/shipment.hpp"

namespace linnet {

/// An event's identity, which is the same each time that the event is sent, so that repeats can be dropped.
/// `run` and `sequence` name its batch in an outbox, and `item` is its row in that batch.
struct EventId {
  /// Zero for the history that `linnet move` brings.
  std::uint64_t run = 0;
  std::uint64_t sequence = 0;
  std::uint32_t item = 0;

  bool operator==(const EventId&) const = default;
};

/// One row of a batch: a click, or else a visitor sketch, in which case `click` has zero weight.
struct ClickEvent {
  EventId id;
  BasicClick<std::string_view> click;
  VisitorSketch::Sample sketch;
};

/// Receives an event, whose texts are valid only during the call.
using UseEvent = std::function<void(const ClickEvent&)>;

void for_each_event(const ClickBatch& batch, std::uint64_t run, std::uint64_t sequence, const UseEvent& use);

/// An event as a message of the topic. docs/reference/click-events.md has the format.
std::string write_message(const ClickEvent& event);
/// Parses any bytes as a message, and calls `use` with its event. Fails if the message is not valid.
Result<> read_message(std::string_view message, const UseEvent& use);

/// A message as a consumer gets it.
struct StreamMessage {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::string_view bytes;
};

}  // namespace linnet
