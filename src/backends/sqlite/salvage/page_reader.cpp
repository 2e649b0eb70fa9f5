#include "backends/sqlite/salvage/page_reader.hpp"

#include <unistd.h>

#include <bit>

namespace linnet::sqlite {
namespace {

constexpr std::size_t file_header_size = 100;

/// Reads SQLite's big-endian numbers from the front of some bytes. Reading past their end sets `failed`.
class FormatReader {
 public:
  FormatReader(std::string_view bytes, std::size_t start)
      : rest_(bytes.substr(std::min(start, bytes.size()))), failed_(start > bytes.size()) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  std::string_view bytes(std::uint64_t count) {
    failed_ = failed_ || count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    for (const char byte : bytes(size)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int i = 0; i < 8; ++i) {
      const std::uint64_t byte = number(1);
      value = value << 7 | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return value << 8 | number(1);
  }

 private:
  std::string_view rest_;
  bool failed_;
};

/// Reads a value of one of SQLite's serial types. Returns nothing for a reserved type, or for a
/// floating-point number, which none of Linnet's tables has.
std::optional<sql::Value> read_value(std::uint64_t type, FormatReader& body) {
  constexpr std::array<std::size_t, 7> integer_sizes{0, 1, 2, 3, 4, 6, 8};
  if (type == 0) return sql::Value();
  if (type < integer_sizes.size()) {
    const std::size_t spare_bits = 64 - 8 * integer_sizes.at(type);
    return static_cast<std::int64_t>(body.number(integer_sizes.at(type)) << spare_bits) >> spare_bits;
  }
  if (type == 8 || type == 9) return static_cast<std::int64_t>(type - 8);
  if (type < 12) return std::nullopt;
  const std::string_view bytes = body.bytes((type - 12) / 2);
  return type % 2 == 1 ? sql::Value(bytes) : sql::Blob{bytes};
}

std::optional<std::vector<sql::Value>> read_record(std::string_view payload) {
  const std::uint64_t header_size = FormatReader(payload, 0).varint();
  FormatReader types(payload.substr(0, header_size), 0);
  FormatReader body(payload, header_size);
  std::vector<sql::Value> values;
  for (types.varint(); types.left() > 0;) {
    const std::optional<sql::Value> value = read_value(types.varint(), body);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  if (types.failed() || body.failed() || body.left() > 0 || values.empty()) return std::nullopt;
  return values;
}

}  // namespace

struct PageReader::Cell {
  std::optional<std::int64_t> rowid;
  std::uint64_t size = 0;
  /// As much of the payload as has been read: the part on the page, and later its overflow.
  std::string payload;
  std::uint32_t overflow_page = 0;
};

struct PageReader::Node {
  std::vector<std::uint32_t> children;
  std::vector<Cell> cells;
};

PageReader::PageReader(const Descriptor& file) : file_(file), header_(file_header_size, '\0') {
  const bool is_read = pread(file.get(), header_.data(), header_.size(), 0) == std::ssize(header_);
  const std::size_t stated_size = FormatReader(header_, 16).number(2);
  page_size_ = stated_size == 1 ? 65536 : stated_size;
  usable_size_ = page_size_ - FormatReader(header_, 20).number(1);
  if (!is_read || !header_.starts_with("SQLite format 3") || page_size_ < 512 ||
      !std::has_single_bit(page_size_)) {
    constexpr std::size_t usual_page_size = 4096;
    header_.clear();
    page_size_ = usable_size_ = usual_page_size;
  }
  is_reached_.resize(static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END)) / page_size_ + 1);
}

std::int32_t PageReader::application_id() const {
  return static_cast<std::int32_t>(FormatReader(header_, 68).number(4));
}

std::size_t PageReader::user_version() const { return FormatReader(header_, 60).number(4); }

std::string PageReader::read_page(std::uint32_t number) const {
  std::string page(usable_size_, '\0');
  const auto start = static_cast<off_t>((number - std::size_t{1}) * page_size_);
  return number > 0 && pread(file_.get(), page.data(), page.size(), start) == std::ssize(page) ? page : "";
}

std::size_t PageReader::local_size(std::uint64_t payload_size, bool is_table) const {
  const std::size_t most = is_table ? usable_size_ - 35 : (usable_size_ - 12) * 64 / 255 - 23;
  const std::size_t least = (usable_size_ - 12) * 32 / 255 - 23;
  if (payload_size <= most) return payload_size;
  const std::size_t filling = least + (payload_size - least) % (usable_size_ - 4);
  return filling <= most ? filling : least;
}

std::optional<PageReader::Node> PageReader::read_node(std::uint32_t number) const {
  const std::string page = read_page(number);
  FormatReader head(page, number == 1 ? file_header_size : 0);
  const std::uint64_t kind = head.number(1);
  const bool is_table = kind == 5 || kind == 13;
  const bool is_leaf = kind == 10 || kind == 13;
  if (!is_table && !is_leaf && kind != 2) return std::nullopt;
  head.bytes(2);
  const std::uint64_t count = head.number(2);
  head.bytes(3);
  const auto last_child = static_cast<std::uint32_t>(head.number(is_leaf ? 0 : 4));

  Node node;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t start = head.number(2);
    FormatReader in(page, start);
    if (!is_leaf) node.children.push_back(static_cast<std::uint32_t>(in.number(4)));
    if (is_leaf || !is_table) {
      Cell& cell = node.cells.emplace_back();
      cell.size = in.varint();
      if (is_table) cell.rowid = static_cast<std::int64_t>(in.varint());
      cell.payload = in.bytes(local_size(cell.size, is_table));
      if (cell.payload.size() < cell.size) cell.overflow_page = static_cast<std::uint32_t>(in.number(4));
    }
    if (head.failed() || in.failed() || start < page.size() - head.left()) return std::nullopt;
  }
  if (!is_leaf) node.children.push_back(last_child);
  return node;
}

bool PageReader::read_overflow(Cell& cell) {
  for (std::uint32_t number = cell.overflow_page; cell.payload.size() < cell.size;) {
    const std::string page = read_page(number);
    if (page.empty() || is_reached_.at(number)) return false;
    is_reached_.at(number) = true;
    FormatReader in(page, 0);
    number = static_cast<std::uint32_t>(in.number(4));
    cell.payload += in.bytes(std::min<std::uint64_t>(in.left(), cell.size - cell.payload.size()));
    if (cell.payload.size() == cell.size) return number == 0;
  }
  return true;
}

bool PageReader::use_rows(Node& node, const UseRow& use) {
  bool is_whole = true;
  for (Cell& cell : node.cells) {
    const auto values = read_overflow(cell) ? read_record(cell.payload) : std::nullopt;
    if (values) use({cell.rowid, *values});
    is_whole = is_whole && values;
  }
  return is_whole;
}

bool PageReader::read_below(std::uint32_t number, const UseRow& use, int depth) {
  constexpr int deepest = 20;
  if (depth > deepest || number >= is_reached_.size() || is_reached_[number]) return false;
  is_reached_[number] = true;
  std::optional<Node> node = read_node(number);
  if (!node) return false;
  bool is_whole = use_rows(*node, use);
  for (const std::uint32_t child : node->children) is_whole = read_below(child, use, depth + 1) && is_whole;
  return is_whole;
}

/// Linnet's databases overwrite the pages that they free, so reading orphans brings back no deleted row.
void PageReader::read_orphans(const UseRow& use) {
  for (std::uint32_t number = 1; number < is_reached_.size(); ++number) {
    if (is_reached_[number]) continue;
    if (std::optional<Node> node = read_node(number)) use_rows(*node, use);
  }
}

}  // namespace linnet::sqlite
