#include "clicks/click_batch.hpp"

#include <endian.h>

#include <cstring>

#include "base/bytes/compression.hpp"
#include "base/bytes/varint.hpp"

namespace linnet {
namespace {

constexpr std::uint64_t format_version = 2;
/// It had no gaps, a column for every trait, and no traits for sketches.
constexpr std::uint64_t early_format = 1;

/// Writes each number as its distance from the one before, with the sign in the lowest bit.
class Deltas {
 public:
  void write(VarintWriter& out, std::uint64_t value) {
    const std::uint64_t step = value - std::exchange(last_, value);
    out.write(step << 1 ^ -(step >> 63));
  }
  std::uint64_t read(VarintReader& in) {
    const std::uint64_t folded = in.read();
    return last_ += folded >> 1 ^ -(folded & 1);
  }

 private:
  std::uint64_t last_ = 0;
};

/// Writes a column for each field, since similar values compress best side by side.
template <class Row>
void write_links_and_times(VarintWriter& out, std::span<const Row> rows) {
  Deltas ids;
  Deltas times;
  out.write(rows.size());
  for (const Row& row : rows) ids.write(out, static_cast<std::uint64_t>(row.link.id));
  for (const Row& row : rows) {
    out.write(static_cast<std::uint64_t>(row.link.workspace));
    out.write(static_cast<std::uint64_t>(row.link.domain));
  }
  for (const Row& row : rows) times.write(out, row.at.time_since_epoch().count());
}

/// Appends the rows that it reads to `all`, and returns the new rows.
template <class Row>
std::span<Row> read_links_and_times(VarintReader& in, std::vector<Row>& all) {
  Deltas ids;
  Deltas times;
  const std::size_t count = in.read_count();
  all.resize(all.size() + count);
  const std::span<Row> rows = std::span(all).last(count);
  for (Row& row : rows) row.link.id = LinkId{ids.read(in)};
  for (Row& row : rows) {
    row.link.workspace = static_cast<WorkspaceId>(in.read());
    row.link.domain = static_cast<DomainId>(in.read());
  }
  for (Row& row : rows) row.at = Instant(Milliseconds(times.read(in)));
  return rows;
}

/// Writes the rows' labels, a column for each trait that some row has, and the gaps.
template <class Row>
void write_traits(VarintWriter& out, const Labels& labels, std::span<const Row> rows) {
  if (rows.empty()) return;
  const std::vector<Trait> present = traits_in(rows);
  std::vector<std::uint32_t> places(labels.size());
  std::vector<Label> used;
  ByTrait<VarintWriter> columns;
  for (const Row& row : rows) {
    for (const Trait trait : present) {
      std::uint32_t& place = places[static_cast<std::size_t>(row.traits[trait])];
      if (place == 0) {
        used.push_back(row.traits[trait]);
        place = static_cast<std::uint32_t>(used.size());
      }
      columns[trait].write(place - 1);
    }
  }
  out.write(used.size());
  for (const Label label : used) out.write_text(labels.text(label));
  out.write(present.size());
  for (const Trait trait : present) {
    out.write(static_cast<std::uint64_t>(trait));
    out.write_bytes(columns[trait].bytes());
  }
  for (const Row& row : rows) out.write(row.gaps);
}

template <class Row>
void read_traits(VarintReader& in, std::uint64_t format, Labels& labels, std::span<Row> rows) {
  if (rows.empty() && format != early_format) return;
  std::vector<Label> used(in.read_count());
  for (Label& label : used) label = labels.of(in.read_text());
  const std::size_t count = used.size();
  // An index that is out of range reads as 0, so `used` needs an element even if there are no labels.
  used.emplace_back();
  for (std::size_t column = 0, columns = in.read_count(); column < columns && !in.failed(); ++column) {
    const std::uint64_t number = format == early_format ? column : in.read();
    if (number >= all_traits.size()) {
      // A later version's trait is passed over.
      in.skip(rows.size());
      continue;
    }
    for (Row& row : rows) row.traits.values[number] = used[in.read_below(count)];
  }
  if (format == early_format) return;
  for (Row& row : rows) row.gaps = static_cast<Gaps>(in.read_below(gap::all + 1));
}

void mark_as_early(const Labels& labels, std::span<Click> clicks, std::span<SketchRow> sketches) {
  for (Click& click : clicks) {
    click.gaps = gap::of_early_click(click.weight, click.traits[Trait::browser] != Label{});
    if (click.is_bot && labels.text(click.traits[Trait::device]) == "preview")
      click.traits[Trait::bot_kind] = click.traits[Trait::device];
  }
  for (SketchRow& sketch : sketches) sketch.gaps = gap::of_early_click(0, false);
}

/// Visitor hashes go after the compressed frame, since they do not compress.
void append_visitors(std::string& out, std::span<const Click> clicks) {
  std::size_t at = out.size();
  out.resize(at + clicks.size() * sizeof(Visitor));
  for (const Click& click : clicks) {
    const std::uint32_t hash = htole32(static_cast<std::uint32_t>(click.visitor));
    std::memcpy(&out[at], &hash, sizeof hash);
    at += sizeof hash;
  }
}

bool read_visitors(std::string_view bytes, std::span<Click> clicks) {
  if (bytes.size() != clicks.size() * sizeof(Visitor)) return false;
  for (std::size_t i = 0; i < clicks.size(); ++i) {
    std::uint32_t hash = 0;
    std::memcpy(&hash, &bytes[i * sizeof hash], sizeof hash);
    clicks[i].visitor = Visitor{le32toh(hash)};
  }
  return true;
}

bool read_rows(std::string_view encoded, ClickBatch& batch) {
  const std::optional<Decompressed> frame = decompress(encoded);
  if (!frame) return false;
  VarintReader in(frame->bytes);
  const std::uint64_t format = in.read();
  if (format != format_version && format != early_format) return false;

  const std::span<Click> clicks = read_links_and_times(in, batch.clicks);
  for (Click& click : clicks) {
    const std::uint64_t packed = in.read();
    click.weight = packed / 2;
    click.is_bot = packed % 2 == 1;
  }
  read_traits(in, format, batch.labels, clicks);
  const std::span<SketchRow> sketches = read_links_and_times(in, batch.sketches);
  for (SketchRow& sketch : sketches) sketch.visitors = VisitorSketch::read(in);
  if (format == early_format) {
    mark_as_early(batch.labels, clicks, sketches);
  } else {
    read_traits(in, format, batch.labels, sketches);
  }
  for (std::size_t left = in.read_count(); left > 0; --left) {
    batch.misses.push_back({static_cast<DomainId>(in.read()), Day(std::chrono::days(in.read())),
                            std::string(in.read_text()), in.read()});
  }
  return !in.failed() && in.at_end() && read_visitors(frame->rest, clicks);
}

}  // namespace

std::string encode_rows(const Labels& labels, std::span<const Click> clicks,
                        std::span<const SketchRow> sketches, std::span<const Miss> misses) {
  VarintWriter out;
  out.write(format_version);
  write_links_and_times(out, clicks);
  for (const Click& click : clicks) out.write(click.weight * 2 + (click.is_bot ? 1 : 0));
  write_traits(out, labels, clicks);
  write_links_and_times(out, sketches);
  for (const SketchRow& sketch : sketches) sketch.visitors.write(out);
  write_traits(out, labels, sketches);
  out.write(misses.size());
  for (const Miss& miss : misses) {
    out.write(static_cast<std::uint64_t>(miss.domain));
    out.write(miss.day.time_since_epoch().count());
    out.write_text(miss.code);
    out.write(miss.visits);
  }
  std::string encoded = compress(out.bytes());
  append_visitors(encoded, clicks);
  return encoded;
}

std::uint64_t ClickBatch::weight() const {
  std::uint64_t sum = 0;
  for (const Click& click : clicks) sum += click.weight;
  return sum;
}

void ClickBatch::clear_rows() {
  clicks.clear();
  sketches.clear();
  misses.clear();
}

std::string ClickBatch::encode() const { return encode_rows(labels, clicks, sketches, misses); }

Result<> ClickBatch::append(std::string_view encoded) {
  const std::array sizes{clicks.size(), sketches.size(), misses.size()};
  if (read_rows(encoded, *this)) return Done{};
  clicks.resize(sizes[0]);
  sketches.resize(sizes[1]);
  misses.resize(sizes[2]);
  return unavailable("A batch of clicks is damaged, or is from a newer version.");
}

}  // namespace linnet
