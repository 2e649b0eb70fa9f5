#include "backends/sqlite/salvage/raw_copy.hpp"

#include <endian.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cstdint>
#include <vector>

namespace linnet::sqlite {
namespace {

// The headers of a write-ahead log and of its frames, as they lie on disk, with big-endian numbers.
struct LogHeader {
  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t page_size;
  std::uint32_t checkpoints;
  std::uint64_t salt;
  std::uint64_t checksum;
};

struct FrameHeader {
  std::uint32_t page;
  /// Zero, unless the frame ends a transaction.
  std::uint32_t pages_after_commit;
  /// A frame whose salt differs from the log header's is left over from before a checkpoint.
  std::uint64_t salt;
  std::uint64_t checksum;
};

bool copy_range(const Descriptor& source, off_t start, off_t end, const Descriptor& target, off_t place) {
  if (lseek(target.get(), place, SEEK_SET) < 0) return false;
  for (ssize_t count = 1; count > 0 && start < end;) {
    count = sendfile(target.get(), source.get(), &start, end - start);
    if (count < 0) return false;
  }
  return true;
}

bool apply_log(const Descriptor& log, const Descriptor& target) {
  LogHeader header{};
  if (pread(log.get(), &header, sizeof header, 0) != sizeof header) return true;
  const off_t page_size = be32toh(header.page_size);
  std::vector<std::pair<off_t, off_t>> starts_and_places;
  FrameHeader frame{};
  for (off_t at = sizeof header; pread(log.get(), &frame, sizeof frame, at) == sizeof frame &&
                                 frame.salt == header.salt && frame.page != 0;
       at += page_size) {
    at += sizeof frame;
    starts_and_places.emplace_back(at, (be32toh(frame.page) - 1) * page_size);
    if (frame.pages_after_commit == 0) continue;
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
