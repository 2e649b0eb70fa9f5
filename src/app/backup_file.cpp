#include "app/backup_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "base/compression.hpp"
#include "base/crypto.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace linnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view heading = "Linnet backup ";
constexpr std::string_view version = "1";
constexpr std::size_t block_bytes = std::size_t{4} << 20;
constexpr std::size_t digest_bytes = 16;

Error cannot_write(const fs::path& path) {
  return unavailable("Cannot write {}: {}.", path.string(), last_system_error());
}

Result<> finish(std::ofstream& file, const fs::path& path) {
  file.close();
  std::error_code failure;
  if (file) fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, failure);
  return file && !failure ? sync_to_disk(path) : cannot_write(path);
}

class RecordWriter {
 public:
  explicit RecordWriter(std::ostream& out) : out_(out) {}

  void write(std::string_view record) {
    digest_ = digest(digest_.append(record));
    for (int shift = 0; shift < 32; shift += 8) out_.put(static_cast<char>(record.size() >> shift));
    out_ << record << digest_;
  }

 private:
  std::ostream& out_;
  std::string digest_;
};

class RecordReader {
 public:
  explicit RecordReader(std::istream& in) : in_(in) {}

  /// Nothing unless it is as it was written, and in its place.
  std::optional<std::string> read() {
    std::size_t size = 0;
    for (int shift = 0; shift < 32; shift += 8) size |= static_cast<std::size_t>(in_.get() & 0xff) << shift;
    if (size > 2 * block_bytes) return std::nullopt;
    std::string record(size + digest_bytes, '\0');
    in_.read(record.data(), std::ssize(record));
    const std::string given = record.substr(size);
    record.resize(size);
    digest_ = digest(digest_.append(record));
    return in_ && given == digest_ ? std::optional(std::move(record)) : std::nullopt;
  }

 private:
  std::istream& in_;
  std::string digest_;
};

/// False if the backup is damaged.
bool copy_blocks(RecordReader& records, std::ostream& out, const std::function<void()>& on_block) {
  while (const std::optional<std::string> block = records.read()) {
    if (block->empty()) return true;
    const auto frame = decompress(*block);
    if (!frame) break;
    out << frame->bytes;
    on_block();
  }
  return false;
}

}  // namespace

Result<> sync_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && fsync(file.get()) == 0 ? Result<>() : cannot_write(path);
}

Result<> pack_backup(const fs::path& folder, std::span<const std::string_view> names, Instant time,
                     const fs::path& backup, const ShowProgress& progress) {
  std::ofstream out(backup, std::ios::binary);
  out << heading << version << '\n';
  RecordWriter records(out);
  records.write(std::to_string(time.time_since_epoch().count()));
  std::string block(block_bytes, '\0');
  for (const std::string_view name : names) {
    if (!fs::exists(folder / name)) continue;
    const std::uint64_t size = fs::file_size(folder / name);
    std::ifstream in(folder / name, std::ios::binary);
    records.write(name);
    for (std::uint64_t done = 0; done < size && out; done += in.gcount()) {
      if (in.read(block.data(), std::ssize(block)).gcount() == 0)
        return unavailable("Cannot read the copy of {}: {}.", name, last_system_error());
      records.write(compress(std::string_view(block).substr(0, in.gcount())));
      progress(fmt::format("Packing {} (MiB)", name), (done + in.gcount()) >> 20, size >> 20);
    }
    records.write("");
  }
  records.write("");
  return finish(out, backup);
}

Result<Instant> unpack_backup(const fs::path& backup, std::span<const std::string_view> names,
                              const fs::path& folder, const ShowProgress& progress) {
  std::ifstream in(backup, std::ios::binary);
  if (!in) return invalid("Cannot read {}: {}.", backup.string(), last_system_error());
  std::array<char, 32> line{};
  in.getline(line.data(), line.size());
  const std::string_view first(line.data());
  if (!first.starts_with(heading))
    return invalid("{} is not a file that \"linnet backup\" made.", backup.string());
  if (parse_integer<unsigned>(first.substr(heading.size())) > 1U)
    return invalid("{} is from a newer version of Linnet. Restore it with that one.", backup.string());
  const Error damaged = invalid("{} is damaged or cut short, so nothing was restored.", backup.string());

  std::error_code is_a_pipe;
  const std::uint64_t size = fs::file_size(backup, is_a_pipe);
  const auto show = [&] {
    progress("Unpacking (MiB)", static_cast<std::uint64_t>(in.tellg()) >> 20, is_a_pipe ? 0 : size >> 20);
  };
  RecordReader records(in);
  const auto time = parse_integer<std::int64_t>(records.read().value_or(""));
  if (first.substr(heading.size()) != version || !time) return damaged;
  for (std::optional<std::string> name = records.read(); name != ""; name = records.read()) {
    if (!name || std::ranges::count(names, *name) == 0) return damaged;
    const fs::path path = folder / *name;
    std::ofstream out(path, std::ios::binary);
    if (!copy_blocks(records, out, show)) return damaged;
    if (const Result<> written = finish(out, path); !written) return written.error();
  }
  return Instant(Milliseconds(*time));
}

}  // namespace linnet
