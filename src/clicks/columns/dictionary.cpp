#include "clicks/columns/dictionary.hpp"

#include "base/bytes/compression.hpp"
#include "base/bytes/varint.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/columns/checksum.hpp"

namespace linnet {
namespace {

/// Starts a dictionary that is not compressed. No zstd frame starts with it.
constexpr char plain_mark = 'D';
/// Every question reads the dictionary of each segment in its period, and decompressing a larger one would
/// take longer than all the rest.
constexpr std::size_t most_compressed_bytes = std::size_t{256} << 10;

std::optional<std::string> plain_bytes(std::string_view encoded) {
  if (encoded.starts_with(plain_mark)) {
    const std::optional<std::string_view> content = without_checksum(encoded);
    return content ? std::optional<std::string>(content->substr(1)) : std::nullopt;
  }
  std::optional<Decompressed> frame = decompress(encoded);
  return frame ? std::optional(std::move(frame->bytes)) : std::nullopt;
}

}  // namespace

std::optional<Dictionary> Dictionary::decode(std::string_view encoded) {
  std::optional<std::string> bytes = plain_bytes(encoded);
  if (!bytes) return std::nullopt;
  Dictionary dictionary;
  dictionary.bytes_ = std::make_unique<const std::string>(std::move(*bytes));
  VarintReader in(*dictionary.bytes_);
  for (std::vector<std::string_view>& values : dictionary.values_.values) {
    values.resize(1 + in.read_count());
    for (std::string_view& value : std::span(values).subspan(1)) value = in.read_text();
  }
  if (in.failed()) return std::nullopt;
  return dictionary;
}

DictionaryWriter::DictionaryWriter(const Labels& labels, std::span<const Click> clicks)
    : labels_(labels), traits_(traits_in(clicks)) {
  for (const Trait trait : traits_) indexes_[trait].resize(labels.size());
  for (const Click& click : clicks) {
    for (const Trait trait : traits_) {
      const Label label = click.traits[trait];
      std::uint32_t& index = indexes_[trait][static_cast<std::size_t>(label)];
      if (index != 0 || label == Label{}) continue;
      used_[trait].push_back(label);
      index = static_cast<std::uint32_t>(used_[trait].size());
    }
  }
}

std::string DictionaryWriter::encode() const {
  VarintWriter out;
  out.write(plain_mark);
  for (const std::vector<Label>& used : used_.values) {
    out.write(used.size());
    for (const Label label : used) out.write_text(labels_.text(label));
  }
  return out.bytes().size() > most_compressed_bytes ? with_checksum(out.bytes())
                                                    : compress(out.bytes().substr(1));
}

}  // namespace linnet
