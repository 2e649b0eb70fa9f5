#include "listing/chunk/chunk.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "listing/chunk/trigrams.hpp"

namespace linnet::listing {
namespace {

/// What a chunk's file starts with.
struct FileStart {
  std::uint64_t head_size = 0;
  std::uint64_t file_size = 0;
  std::uint64_t seed = 0;
  /// Of the head, under the seed. Nothing in a head that has it is checked any further.
  std::uint64_t checksum = 0;
};

template <class KeyOf>
std::vector<Row> sorted_rows(const std::vector<const Entry*>& entries, const KeyOf& key_of) {
  std::vector<std::pair<decltype(key_of(*entries.front())), Row>> keys;
  keys.reserve(entries.size());
  for (const Entry* const entry : entries) keys.emplace_back(key_of(*entry), static_cast<Row>(keys.size()));
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  std::vector<Row> rows(keys.size());
  std::ranges::transform(keys, rows.begin(), [](const auto& key) { return key.second; });
  return rows;
}

std::map<std::string_view, std::vector<Row>> postings_of(const std::vector<const Entry*>& entries,
                                                         std::vector<std::string> Entry::* keys) {
  std::map<std::string_view, std::vector<Row>> postings;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    for (const std::string& key : entries[row]->*keys) postings[key].push_back(static_cast<Row>(row));
  }
  return postings;
}

std::vector<Row> unusual_rows(const std::vector<const Entry*>& entries) {
  std::vector<Row> rows;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    if (entries[row]->lifecycle != Lifecycle() || entries[row]->starts_at != LinkOptions::always)
      rows.push_back(static_cast<Row>(row));
  }
  return rows;
}

void sort_by_age(std::vector<const Entry*>& entries) {
  std::ranges::sort(entries, {}, [](const Entry* entry) { return std::pair(entry->created_at, entry->id); });
}

/// In the order that `take_head` reads. With no `only_order`, it has every order that the entries allow.
std::string head_of(const std::vector<const Entry*>& entries, std::optional<LinkOrder> only_order,
                    const TrigramFilter& filter) {
  SectionWriter out;
  out.write_column(entries, &Entry::id);
  out.write_column(entries, &Entry::created_at);
  out.write_column(entries, &Entry::starts_at);
  out.write_column(entries, [](const Entry* entry) { return entry->lifecycle.expires_at; });
  out.write_column(entries, [](const Entry* entry) {
    return Chunk::Flags{entry->lifecycle.state, entry->lifecycle.is_deleted, entry->lifecycle.is_exhausted};
  });
  out.write_column(entries, &Entry::domain);
  out.write_column(entries, &Entry::earlier_clicks);
  out.write_column(entries, &Entry::earlier_bot_clicks);
  out.write_texts(entries, &Entry::code);
  out.write_postings(postings_of(entries, &Entry::tags));
  out.write_postings(postings_of(entries, &Entry::hosts));

  const bool has_texts = !entries.empty() && !entries.front()->text.empty();
  std::vector<std::uint32_t> text_starts{0};
  for (std::size_t row = 0; has_texts && row < entries.size(); ++row)
    text_starts.push_back(static_cast<std::uint32_t>(text_starts.back() + entries[row]->text.size()));
  out.write(text_starts);

  out.write(sorted_rows(entries, [](const Entry& entry) { return entry.id; }));
  for (const LinkOrder order : {LinkOrder::code, LinkOrder::title, LinkOrder::target}) {
    const auto key_of = [order](const Entry& entry) {
      return order == LinkOrder::code ? std::string_view(entry.code) : sorted_part(entry.text, order);
    };
    const bool is_wanted = only_order.value_or(order) == order && (has_texts || order == LinkOrder::code);
    out.write(is_wanted ? sorted_rows(entries, key_of) : std::vector<Row>());
  }
  out.write(unusual_rows(entries));
  out.write(filter.common);
  out.write(filter.frequent);
  return out.take();
}

std::string texts_of(const std::vector<const Entry*>& entries) {
  std::string all;
  for (const Entry* const entry : entries) all += entry->text;
  return all;
}

/// Linux may cache all of one write as a single piece, and then maps the whole of it for a read of one byte.
bool write_in_pieces(const Descriptor& file, std::string_view bytes) {
  constexpr std::size_t piece = 64 * std::size_t{1024};
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    if (!write_all(file, bytes.substr(at, piece))) return false;
  }
  return true;
}

}  // namespace

std::string_view sorted_part(std::string_view text, LinkOrder order) {
  const auto [target, rest] = cut(text, '\n');
  return order == LinkOrder::target ? target : cut(rest, '\n').before;
}

std::shared_ptr<const Chunk> Chunk::in_memory(std::vector<const Entry*> entries,
                                              std::optional<LinkOrder> order) {
  sort_by_age(entries);
  auto chunk = std::make_shared<Chunk>();
  chunk->head_ = head_of(entries, order, {});
  chunk->texts_ = texts_of(entries);
  chunk->take_head(chunk->head_);
  return chunk;
}

Result<std::shared_ptr<const Chunk>> Chunk::write(std::vector<const Entry*> entries,
                                                  const std::string& path) {
  sort_by_age(entries);
  FileStart start{.seed = random_number()};
  const std::string texts = texts_of(entries);
  TrigramFilter filter;
  if (!texts.empty()) {
    std::vector<std::string_view> each(entries.size());
    std::ranges::transform(entries, each.begin(), &Entry::text);
    filter = make_trigram_filter(each, start.seed);
  }
  const std::string head = head_of(entries, std::nullopt, filter);
  start.head_size = head.size();
  start.file_size = sizeof start + head.size() + texts.size() + filter.bytes.size();
  start.checksum = quick_hash(head, start.seed);

  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file || !write_all(file, bytes_of(std::span<const FileStart>(&start, 1))) ||
      !write_in_pieces(file, head) || !write_all(file, texts) || !write_all(file, filter.bytes) ||
      fsync(file.get()) != 0)
    return unavailable("The index of links cannot be written: {}.", last_system_error());
  return open(path);
}

Result<std::shared_ptr<const Chunk>> Chunk::open(const std::string& path) {
  auto chunk = std::make_shared<Chunk>();
  chunk->file_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const int file = chunk->file_.get();
  struct stat status{};
  if (fstat(file, &status) != 0)
    return unavailable("The index of links cannot be read: {}.", last_system_error());
  const Error damaged = unavailable("The index of links is damaged.");
  FileStart start;
  if (pread(file, &start, sizeof start, 0) != sizeof start ||
      std::cmp_not_equal(start.file_size, status.st_size) || start.head_size > start.file_size - sizeof start)
    return damaged;

  const std::size_t mapped = sizeof start + start.head_size;
  void* const mapping = mmap(nullptr, mapped, PROT_READ, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED)
    return unavailable("The index of links cannot be mapped: {}.", last_system_error());
  chunk->mapping_ = std::shared_ptr<void>(mapping, [mapped](void* own) { munmap(own, mapped); });
  const std::string_view head(static_cast<const char*>(mapping) + sizeof start, start.head_size);
  if (quick_hash(head, start.seed) != start.checksum) return damaged;
  chunk->take_head(head);
  chunk->seed_ = start.seed;
  chunk->bytes_ = start.file_size;
  chunk->texts_offset_ = mapped;
  // Only the columns that lists ask for need count as the process's memory.
  madvise(mapping, mapped, MADV_DONTNEED);
  return chunk;
}

void Chunk::take_head(std::string_view head) {
  SectionReader(head).read_all(ids, created_at, starts_at, expires_at, flags, domains, earlier_clicks,
                               earlier_bot_clicks, codes, tags, hosts, text_starts, by_id, by_code, by_title,
                               by_target, unusual, common_, frequent_);
}

std::optional<Row> Chunk::row_of(LinkId id) const {
  if (by_id.empty() || id < ids[by_id.front()] || id > ids[by_id.back()]) return std::nullopt;
  const Row row = *std::ranges::lower_bound(by_id, id, {}, [&](Row one) { return ids[one]; });
  return ids[row] == id ? std::optional(row) : std::nullopt;
}

std::string_view Chunk::read_texts(Row first, Row last, std::string& buffer) const {
  const std::size_t start = text_starts[first];
  const std::size_t size = text_starts[last + 1] - start;
  if (!file_) return std::string_view(texts_).substr(start, size);
  if (buffer.size() < size) buffer.resize(size);
  read_file(texts_offset_ + start, {buffer.data(), size});
  return {buffer.data(), size};
}

RowSet Chunk::may_have(std::string_view word) const {
  if (!file_) return RowSet::all(size());
  const auto read = [this](std::size_t offset, std::span<std::byte> room) {
    read_file(texts_offset_ + text_starts.back() + offset,
              {reinterpret_cast<char*>(room.data()), room.size()});
  };
  return TrigramReader{size(), seed_, common_, frequent_, read}.may_have(word);
}

void Chunk::read_file(std::size_t offset, std::span<char> room) const {
  if (pread(file_.get(), room.data(), room.size(), static_cast<off_t>(offset)) != std::ssize(room))
    throw std::runtime_error(
        "The index of links cannot be read. Stop the server, and delete the folder \"index\" in its data "
        "directory.");
}

}  // namespace linnet::listing
