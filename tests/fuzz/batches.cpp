// What is stored, or goes between nodes: batches of clicks, Kafka's messages, links, and regions' calls.

#include "backends/redis/entries.hpp"
#include "backends/region/wire.hpp"
#include "base/bytes/compression.hpp"
#include "clicks/click_events.hpp"
#include "fuzz/fuzzers.hpp"

namespace linnet::fuzz {
namespace {

/// The first byte counts the visitors' hashes at the end. The rest is compressed here, since a frame's
/// checksum would stop every mutation.
void read_batch(std::string_view input) {
  if (input.empty()) return;
  const std::size_t tail = static_cast<unsigned char>(input.front()) * sizeof(Visitor);
  ClickBatch batch;
  if (!batch.append(compress(input.substr(1)).append(tail, 'v')))
    return require(batch.empty(), "a damaged batch adds nothing");
  const std::string encoded = batch.encode();
  ClickBatch again;
  require(again.append(encoded) && again.encode() == encoded, "a batch is stored as it was read");
  for (const SketchRow& sketch : batch.sketches) std::ignore = sketch.visitors.count();
  for_each_event(batch, 1, 1, [](const ClickEvent& event) { std::ignore = write_message(event); });
}

void read_kafka_message(std::string_view input) {
  std::ignore = read_message(input, [](const ClickEvent& event) {
    const std::string written = write_message(event);
    const Result<> read = read_message(written, [&](const ClickEvent& again) {
      require(again.id == event.id && write_message(again) == written, "a message is written as it was read");
    });
    require(read.has_value(), "a message that was written can be read");
  });
}

}  // namespace

void batches(std::string_view input) {
  read_batch(input);
  read_kafka_message(input);
  const LinkOptions options = LinkOptions::decode(input);
  require(LinkOptions::decode(options.encode()).encode() == options.encode(), "options are kept as read");
  std::ignore = redis::read_entry(input, {default_domain, "a"}, redis::Generation{1});
  std::ignore = proto::decode<region::Call>(input);
  if (const auto link = proto::decode<Link>(input))
    require(proto::decode<Link>(proto::encode(*link)).has_value(),
            "a link that was read can be stored and read again");
  if (const auto position = FeedPosition::parse(input))
    require(FeedPosition::parse(position->text()) == position, "a position is written as it was read");
}

}  // namespace linnet::fuzz
