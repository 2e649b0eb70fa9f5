#include "backends/sqlite/salvage/raw_copy.hpp"

#include <endian.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace linnet::sqlite {
namespace {

using Checksum = std::array<std::uint32_t, 2>;

// The headers of a write-ahead log and of its frames, as they lie on disk, with big-endian numbers.
struct LogHeader {
  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t page_size;
  std::uint32_t checkpoints;
  std::uint64_t salt;
  Checksum checksum;
};

struct FrameHeader {
  std::uint32_t page;
  /// Zero, unless the frame ends a transaction.
  std::uint32_t pages_after_commit;
  /// A frame whose salt differs from the log header's is left over from before a checkpoint.
  std::uint64_t salt;
  Checksum checksum;
};

bool copy_range(const Descriptor& source, off_t start, off_t end, const Descriptor& target, off_t place) {
  if (lseek(target.get(), place, SEEK_SET) < 0) return false;
  for (ssize_t count = 1; count > 0 && start < end;) {
    count = sendfile(target.get(), source.get(), &start, end - start);
    if (count < 0) return false;
  }
  return true;
}

/// The checksum that a frame should have, given the one that is stored before it.
Checksum checksum_of(const LogHeader& header, const Checksum& before, const FrameHeader& frame,
                     std::span<const std::uint32_t> page) {
  const bool is_big_endian = (be32toh(header.magic) & 1U) != 0;
  const auto number = [&](std::uint32_t word) { return is_big_endian ? be32toh(word) : le32toh(word); };
  Checksum sum{be32toh(before[0]), be32toh(before[1])};
  const auto add = [&](std::uint32_t first, std::uint32_t second) {
    sum[0] += number(first) + sum[1];
    sum[1] += number(second) + sum[0];
  };
  add(frame.page, frame.pages_after_commit);
  for (std::size_t i = 0; i + 1 < page.size(); i += 2) add(page[i], page[i + 1]);
  return {htobe32(sum[0]), htobe32(sum[1])};
}

/// A damaged frame is never applied. The rest of its transaction is, once a whole one follows and so shows
/// that it was committed. SQLite would stop at the damage, and lose all that follows.
bool apply_log(const Descriptor& log, const Descriptor& target) {
  constexpr off_t largest_page = 65'536;
  LogHeader header{};
  if (pread(log.get(), &header, sizeof header, 0) != sizeof header) return true;
  const off_t page_size = be32toh(header.page_size);
  if (page_size > largest_page) return true;
  std::vector<std::uint32_t> page(page_size / sizeof(std::uint32_t));
  const auto page_bytes = std::as_writable_bytes(std::span(page));
  std::vector<std::pair<off_t, off_t>> starts_and_places;
  FrameHeader frame{};
  Checksum before = header.checksum;
  bool is_whole = true;
  for (off_t at = sizeof header; pread(log.get(), &frame, sizeof frame, at) == sizeof frame &&
                                 frame.salt == header.salt && frame.page != 0;
       at += page_size) {
    at += sizeof frame;
    if (pread(log.get(), page_bytes.data(), page_bytes.size(), at) != page_size) break;
    if (frame.checksum == checksum_of(header, std::exchange(before, frame.checksum), frame, page)) {
      starts_and_places.emplace_back(at, (be32toh(frame.page) - 1) * page_size);
    } else {
      is_whole = false;
    }
    if (frame.pages_after_commit == 0 || !std::exchange(is_whole, true)) continue;
    for (const auto& [start, place] : std::exchange(starts_and_places, {})) {
      if (!copy_range(log, start, start + page_size, target, place)) return false;
    }
  }
  return true;
}

}  // namespace

bool copy_raw(const std::string& original, const Descriptor& target) {
  const Descriptor file(open(original.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || !copy_range(file, 0, lseek(file.get(), 0, SEEK_END), target, 0)) return false;
  const Descriptor log(open((original + "-wal").c_str(), O_RDONLY | O_CLOEXEC));
  return !log || apply_log(log, target);
}

}  // namespace linnet::sqlite
