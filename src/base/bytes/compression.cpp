#include "base/bytes/compression.hpp"

#include <zstd.h>

#include <cstdint>
#include <memory>
#include <stdexcept>

namespace linnet {

// Making a context costs more than a small frame does, so each thread keeps its own.

std::string compress(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::optional<Decompressed> decompress(std::string_view bytes) {
  constexpr std::uint64_t most_bytes = 1 << 30;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const std::size_t frame_size = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
  const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (ZSTD_isError(frame_size) != 0 || size > most_bytes) return std::nullopt;
  const std::string_view frame = bytes.substr(0, frame_size);
  std::string plain(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), frame.data(), frame.size()) != size)
    return std::nullopt;
  return Decompressed{std::move(plain), bytes.substr(frame_size)};
}

}  // namespace linnet
