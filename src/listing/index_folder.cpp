#include "listing/index_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "base/bytes/varint.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::listing {
namespace {

/// The seed of a manifest's checksum. Raise it whenever the files or an Entry's text change, and every index
/// is built anew.
constexpr std::uint64_t index_format = 1;
constexpr std::size_t checksum_digits = 16;

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:016x}", quick_hash(bytes, index_format));
}

}  // namespace

std::optional<StoredIndex> IndexFolder::load() const {
  std::ostringstream content;
  content << std::ifstream(path_ + "/manifest", std::ios::binary).rdbuf();
  const std::string_view bytes = content.view();
  if (bytes.size() < checksum_digits || !bytes.starts_with(checksum_of(bytes.substr(checksum_digits))))
    return std::nullopt;

  VarintReader in(bytes.substr(checksum_digits));
  StoredIndex index{static_cast<Extent>(in.read()),
                    {in.read(), Instant(Milliseconds(in.read())), LinkId{in.read()}}};
  while (!in.at_end()) {
    const std::uint64_t number = in.read();
    const std::string_view bits = in.read_text();
    auto chunk = Chunk::open(path_of(number));
    if (!chunk) return std::nullopt;
    auto alive = std::make_shared<RowSet>((*chunk)->size());
    if (bits.size() != alive->words().size_bytes()) return std::nullopt;
    std::memcpy(alive->words().data(), bits.data(), bits.size());
    index.parts.push_back({number, {std::move(*chunk), std::move(alive), std::make_shared<ChunkFacts>()}});
  }
  return index;
}

Result<StoredPart> IndexFolder::add(std::vector<const Entry*> entries) const {
  constexpr std::uint64_t least_room = std::uint64_t{128} << 20;
  for (const std::string& folder : {std::filesystem::path(path_).parent_path().string(), path_})
    mkdir(folder.c_str(), S_IRWXU);
  TRY_ASSIGN(const DiskRoom room, room_in(path_));
  if (room.free < least_room)
    return unavailable("The server's disk is too full for the index that this list needs.");
  const std::uint64_t number = random_number();
  TRY_ASSIGN(auto chunk, Chunk::write(std::move(entries), path_of(number)));
  return StoredPart{number, Part::whole(std::move(chunk))};
}

Result<> IndexFolder::save(const StoredIndex& index) const {
  VarintWriter out;
  out.write(static_cast<std::uint64_t>(index.extent));
  out.write(index.mark.id);
  out.write(index.mark.at.time_since_epoch().count());
  out.write(static_cast<std::uint64_t>(index.mark.link));
  std::set<std::filesystem::path> kept{path_ + "/manifest", path_ + "/used"};
  for (const auto& [number, part] : index.parts) {
    out.write(number);
    out.write_text(bytes_of(part.alive->words()));
    kept.insert(path_of(number));
  }
  TRY(write_secret_file(path_ + "/manifest", checksum_of(out.bytes()) + std::string(out.bytes())));
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(path_, ignored)) {
    if (!kept.contains(file.path())) std::filesystem::remove(file.path(), ignored);
  }
  return Done{};
}

void IndexFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Instant IndexFolder::used_at() const {
  struct stat status{};
  stat((path_ + "/used").c_str(), &status);
  return Instant(Seconds(status.st_mtime));
}

void IndexFolder::note_use(Instant now) const {
  const Descriptor file(open((path_ + "/used").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  const timespec time{.tv_sec = now.time_since_epoch() / Seconds(1), .tv_nsec = 0};
  futimens(file.get(), std::array{time, time}.data());
}

std::string IndexFolder::path_of(std::uint64_t chunk) const {
  return fmt::format("{}/{:016x}", path_, chunk);
}

}  // namespace linnet::listing
