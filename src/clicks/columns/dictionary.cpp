#include "clicks/columns/dictionary.hpp"

#include "base/bytes/compression.hpp"
#include "base/bytes/varint.hpp"
#include "clicks/click_batch.hpp"

namespace linnet {

std::optional<Dictionary> Dictionary::decode(std::string_view encoded) {
  std::optional<Decompressed> frame = decompress(encoded);
  if (!frame) return std::nullopt;
  Dictionary dictionary;
  dictionary.bytes_ = std::make_unique<const std::string>(std::move(frame->bytes));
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
  for (const std::vector<Label>& used : used_.values) {
    out.write(used.size());
    for (const Label label : used) out.write_text(labels_.text(label));
  }
  return compress(out.bytes());
}

}  // namespace linnet
