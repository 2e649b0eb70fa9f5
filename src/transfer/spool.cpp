#include "transfer/spool.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <cerrno>
#include <cstdlib>

#include "base/text/text.hpp"

namespace linnet::transfer {
namespace {

Error no_room() { return unavailable("The file cannot be kept for its import: {}.", last_system_error()); }

}  // namespace

Result<Spool> Spool::open(const std::string& folder) {
  std::string path = folder + "/import-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file || unlink(path.c_str()) != 0) return no_room();
  return Spool(std::move(file), folder);
}

Result<> Spool::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return no_room();
    bytes.remove_prefix(written);
    size_ += written;
  }
  return Done{};
}

Result<Cursor> Cursor::over(const Spool& spool) {
  const std::size_t size = spool.size();
  if (size == 0) return Cursor(nullptr, "");
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, spool.file().get(), 0);
  if (start == MAP_FAILED) return no_room();
  return Cursor({start, [size](void* mapping) { munmap(mapping, size); }},
                {static_cast<const char*>(start), size});
}

std::string_view Cursor::take(std::size_t count) {
  constexpr std::size_t step = std::size_t{1} << 20;
  const std::string_view taken = all_.substr(at_, count);
  // The pages come back from the file if they are looked at again.
  for (; released_ + 2 * step < at_; released_ += step)
    madvise(static_cast<char*>(mapping_.get()) + released_, step, MADV_DONTNEED);
  at_ += taken.size();
  return taken;
}

std::string_view Cursor::take_line() {
  const std::string_view ahead = rest().substr(0, longest_row);
  const std::string_view line =
      take(std::ranges::find_if(ahead, [](char c) { return c == '\n' || c == '\r'; }) - ahead.begin());
  if (!skip("\r\r\n")) {
    skip("\r");
    skip("\n");
  }
  return line;
}

bool Cursor::skip(std::string_view prefix) {
  return rest().starts_with(prefix) && !take(prefix.size()).empty();
}

void Cursor::skip_space() {
  while (!at_end() && is_one_of(all_[at_], " \t\r\n")) take(1);
}

}  // namespace linnet::transfer
