#include "base/system/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

std::string with_line_feeds(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string last_system_error() { return std::generic_category().message(errno); }

Result<DiskRoom> room_in(const std::string& folder) {
  std::error_code failure;
  const std::filesystem::space_info space = std::filesystem::space(folder, failure);
  if (failure) return unavailable("Cannot use {}: {}.", folder, failure.message());
  return DiskRoom{space.available, space.capacity};
}

std::string environment_variable(const char* name) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

Result<std::string> read_text_file(const std::string& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return invalid("Cannot read {}: {}.", path, last_system_error());

  std::string bytes;
  std::array<char, 4096> block{};
  while (const ssize_t count = read(file.get(), block.data(), block.size())) {
    if (count < 0) return invalid("Cannot read {}: {}.", path, last_system_error());
    bytes.append(block.data(), count);
    if (bytes.size() > most_bytes)
      return invalid("{} is over {} MiB. Is it the right file?", path, most_bytes >> 20);
  }

  if (auto converted = utf16_to_utf8(bytes)) bytes = std::move(*converted);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  if (!is_utf8(bytes) || contains(bytes, '\0'))
    return invalid("{} is not UTF-8 text. Save it as UTF-8.", path);
  return with_line_feeds(bytes);
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

Result<> write_secret_file(const std::string& path, std::string_view text) {
  const std::string draft = path + ".new";
  unlink(draft.c_str());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  const Descriptor folder(open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  const bool written = file && write_all(file, text) && fsync(file.get()) == 0 &&
                       rename(draft.c_str(), path.c_str()) == 0 && fsync(folder.get()) == 0;
  if (!written) return unavailable("Cannot write {}: {}.", path, last_system_error());
  return Done{};
}

}  // namespace linnet
