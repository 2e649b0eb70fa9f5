#include "app/data/backup_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "base/bytes/compression.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"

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

class RecordReader {
 public:
  explicit RecordReader(std::istream& in) : in_(in) {}

  /// The next record, or nothing if it is damaged or out of place. Each record's digest also covers the
  /// digest before it.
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

/// Writes the backup's next file to `path`, and syncs it. Returns `damaged` if its records cannot be read.
Result<> unpack_file(RecordReader& records, const fs::path& path, const Error& damaged,
                     const std::function<void()>& on_block) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file) return cannot_write(path);
  while (const std::optional<std::string> block = records.read()) {
    if (block->empty()) return fsync(file.get()) == 0 ? Result<>() : cannot_write(path);
    const auto frame = decompress(*block);
    if (!frame) break;
    if (!write_all(file, frame->bytes)) return cannot_write(path);
    on_block();
  }
  return damaged;
}

}  // namespace

Result<> sync_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && fsync(file.get()) == 0 ? Result<>() : cannot_write(path);
}

Result<BackupWriter> BackupWriter::open(const fs::path& path, Instant time) {
  const fs::path draft = path.string() + ".part";
  Descriptor file(::open(path.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const bool has_name = !file;
  unlink(draft.c_str());
  // NFS and FAT do not support unnamed files (O_TMPFILE).
  if (has_name) file = Descriptor(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return cannot_write(path);
  BackupWriter writer(std::move(file), draft, has_name);
  if (!write_all(writer.file_, fmt::format("{}{}\n", heading, version)) ||
      !writer.write_record(std::to_string(time.time_since_epoch().count())))
    return cannot_write(path);
  return writer;
}

BackupWriter::BackupWriter(BackupWriter&& other) noexcept
    : file_(std::move(other.file_)),
      draft_(std::move(other.draft_)),
      has_name_(std::exchange(other.has_name_, false)),
      digest_(std::move(other.digest_)) {}

BackupWriter::~BackupWriter() {
  if (has_name_) unlink(draft_.c_str());
}

bool BackupWriter::write_record(std::string_view record) {
  digest_ = digest(digest_.append(record));
  std::string size;
  for (int shift = 0; shift < 32; shift += 8) size += static_cast<char>(record.size() >> shift);
  return write_all(file_, size) && write_all(file_, record) && write_all(file_, digest_);
}

Result<> BackupWriter::add(std::string_view name, const Descriptor& content, const ShowProgress& progress) {
  const off_t size = lseek(content.get(), 0, SEEK_END);
  std::string block(block_bytes, '\0');
  if (!write_record(name)) return cannot_write(draft_);
  for (off_t done = 0; done != size;) {
    const ssize_t count = pread(content.get(), block.data(), block.size(), done);
    if (count <= 0) return unavailable("Cannot read {}: {}.", name, last_system_error());
    if (!write_record(compress(std::string_view(block).substr(0, count)))) return cannot_write(draft_);
    done += count;
    progress(fmt::format("Packing {} (MiB)", name), done >> 20, size >> 20);
  }
  return write_record("") ? Result<>() : cannot_write(draft_);
}

Result<> BackupWriter::finish(const fs::path& path) {
  if (!write_record("") || fsync(file_.get()) != 0) return cannot_write(path);
  // linkat cannot replace a file, and rename needs a name, so the file is linked under its draft name first.
  const std::string own = fmt::format("/proc/self/fd/{}", file_.get());
  has_name_ = has_name_ || linkat(AT_FDCWD, own.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!has_name_ || rename(draft_.c_str(), path.c_str()) != 0) return cannot_write(path);
  has_name_ = false;
  return sync_to_disk(path.parent_path());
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
    TRY(unpack_file(records, folder / *name, damaged, show));
  }
  return Instant(Milliseconds(*time));
}

}  // namespace linnet
