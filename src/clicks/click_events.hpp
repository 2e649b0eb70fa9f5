#pragma once

#include <functional>

#include "clicks/click_batch.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet {

/// The same each time that a click is sent: its batch in an outbox, and its place in that.
struct EventId {
  /// Zero for the history that `linnet move` brings.
  std::uint64_t run = 0;
  std::uint64_t sequence = 0;
  std::uint32_t item = 0;

  bool operator==(const EventId&) const = default;
};

/// One row of a batch, on its own: a click, or else a sketch, whose click has no weight.
struct ClickEvent {
  EventId id;
  BasicClick<std::string_view> click;
  VisitorSketch::Sample sketch;
};

/// The event's texts end with the call.
using UseEvent = std::function<void(const ClickEvent&)>;

void for_each_event(const ClickBatch& batch, std::uint64_t run, std::uint64_t sequence, const UseEvent& use);

/// An event as a message of the topic. docs/reference/click-events.md has the format.
std::string write_message(const ClickEvent& event);
/// Takes any bytes, and calls `use` if they are a message.
Result<> read_message(std::string_view message, const UseEvent& use);

/// A message as a consumer gets it.
struct StreamMessage {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::string_view bytes;
};

}  // namespace linnet
