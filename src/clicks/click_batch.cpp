#include "clicks/click_batch.hpp"

#include <zstd.h>

#include <stdexcept>

#include "base/varint.hpp"

namespace linnet {
namespace {

constexpr std::uint64_t format_version = 1;

}  // namespace

std::string encode_batch(std::span<const Click> clicks) {
  VarintWriter out;
  out.write(format_version);
  out.write(clicks.size());
  for (const Click& click : clicks) out.write(static_cast<std::uint64_t>(click.link));
  Instant last;
  for (const Click& click : clicks) out.write((click.at - std::exchange(last, click.at)).count());
  for (const Click& click : clicks) out.write(click.weight * 2 + (click.is_bot ? 1 : 0));

  const std::string& plain = out.bytes();
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

Result<std::vector<Click>> decode_batch(std::string_view bytes) {
  constexpr std::uint64_t most_bytes = 1 << 30;
  const Error damaged = invalid("A batch of clicks is damaged.");
  const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > most_bytes) return damaged;
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size) return damaged;

  VarintReader in(plain);
  if (in.read() != format_version) return damaged;
  const std::uint64_t count = in.read();
  if (count > size) return damaged;
  std::vector<Click> clicks(count);
  for (Click& click : clicks) click.link = LinkId{in.read()};
  std::uint64_t time = 0;
  for (Click& click : clicks) click.at = Instant(Milliseconds(time += in.read()));
  for (Click& click : clicks) {
    const std::uint64_t packed = in.read();
    click.weight = packed / 2;
    click.is_bot = packed % 2 == 1;
  }
  if (in.failed() || !in.at_end()) return damaged;
  return clicks;
}

}  // namespace linnet
