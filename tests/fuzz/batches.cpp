// What is stored, or goes between nodes: batches of clicks, Kafka's messages, links, and regions' calls.

#include "backends/redis/entries.hpp"
#include "backends/region/wire.hpp"
#include "base/bytes/compression.hpp"
#include "clicks/click_events.hpp"
#include "clicks/columns/checksum.hpp"
#include "clicks/stats/tally.hpp"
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

/// The input is at once a dictionary, a block and an overview, each under a sound checksum.
void read_segment_parts(std::string_view input) {
  const std::string block = with_checksum('C' + std::string(input));
  const std::string frame = compress(input);
  const std::optional<Dictionary> dictionary = Dictionary::decode(frame);
  const StatsQuery query{.buckets = {Instant()}};
  Tally tally(query);
  if (dictionary) tally.use(*dictionary);
  if (const std::optional<Sums> sums = Sums::decode('S' + frame)) tally.add(*sums);
  if (const std::optional<ClickColumns> columns = ClickColumns::open(block)) {
    for (std::size_t row = 0; row < columns->size; ++row) {
      std::ignore = columns->bare_click<Label>(row);
      for (const PackedColumn& column : columns->traits.values) std::ignore = column[row];
    }
  }
  tally.end_segment();
  std::ignore = tally.finish();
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
  read_segment_parts(input);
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
