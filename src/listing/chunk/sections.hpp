// Arrays that lie one after another in a block of bytes, and are used where they lie. They are in the
// machine's own byte order, since an index never leaves the node that built it.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "listing/chunk/row_set.hpp"

namespace linnet::listing {

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// A value for each row. Where all have the same, it is kept once.
template <class T>
struct Column {
  std::span<const T> values;

  T operator[](std::size_t row) const { return values[values.size() == 1 ? 0 : row]; }
};

struct Texts {
  /// Where each starts, and where the last ends.
  std::span<const std::uint32_t> starts;
  std::span<const char> bytes;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  std::string_view operator[](std::size_t i) const {
    return {bytes.data() + starts[i], starts[i + 1] - starts[i]};
  }
};

/// Keys in the order of their bytes, each with the rows that have it.
struct Postings {
  Texts keys;
  std::span<const std::uint32_t> starts;
  std::span<const Row> rows;

  [[nodiscard]] std::span<const Row> rows_of(std::size_t key) const {
    return rows.subspan(starts[key], starts[key + 1] - starts[key]);
  }

  /// Adds the rows of every key that starts with `prefix`.
  void add_rows(std::string_view prefix, RowSet& set) const {
    const auto all = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(keys.size()));
    std::size_t key =
        std::ranges::partition_point(all, [&](std::uint32_t one) { return keys[one] < prefix; }) -
        all.begin();
    for (; key < keys.size() && keys[key].starts_with(prefix); ++key) {
      for (const Row row : rows_of(key)) set.add(row);
    }
  }
};

class SectionWriter {
 public:
  template <class T>
  void write(std::span<const T> items) {
    const std::uint64_t count = items.size();
    bytes_.append(bytes_of(std::span(&count, 1))).append(bytes_of(items));
    bytes_.resize((bytes_.size() + sizeof count - 1) / sizeof count * sizeof count);
  }
  template <class T>
  void write(const std::vector<T>& items) {
    write(std::span(items));
  }

  template <class Items, class ValueOf>
  void write_column(const Items& items, const ValueOf& value_of) {
    std::vector<std::remove_cvref_t<decltype(std::invoke(value_of, *items.begin()))>> values;
    values.reserve(items.size());
    for (const auto& item : items) values.push_back(std::invoke(value_of, item));
    const bool are_alike = std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
    if (are_alike && !values.empty()) values.resize(1);
    write(values);
  }

  template <class Items, class TextOf>
  void write_texts(const Items& items, const TextOf& text_of) {
    std::vector<std::uint32_t> starts{0};
    std::string all;
    for (const auto& item : items)
      starts.push_back(static_cast<std::uint32_t>(all.append(std::invoke(text_of, item)).size()));
    write(starts);
    write(std::span<const char>(all));
  }

  void write_postings(const std::map<std::string_view, std::vector<Row>>& postings) {
    write_texts(postings, [](const auto& entry) { return entry.first; });
    std::vector<std::uint32_t> starts{0};
    std::vector<Row> rows;
    for (const auto& [key, its] : postings) {
      rows.insert(rows.end(), its.begin(), its.end());
      starts.push_back(static_cast<std::uint32_t>(rows.size()));
    }
    write(starts);
    write(rows);
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Reads in the order of the writes. The bytes must be as a SectionWriter gave them, and aligned for any
/// number.
class SectionReader {
 public:
  explicit SectionReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void read(std::span<const T>& items) {
    std::uint64_t count = 0;
    std::memcpy(&count, rest_.data(), sizeof count);
    items = {reinterpret_cast<const T*>(rest_.data() + sizeof count), count};
    rest_.remove_prefix(sizeof count + (items.size_bytes() + sizeof count - 1) / sizeof count * sizeof count);
  }
  template <class T>
  void read(Column<T>& column) {
    read(column.values);
  }
  void read(Texts& texts) { read_all(texts.starts, texts.bytes); }
  void read(Postings& postings) { read_all(postings.keys, postings.starts, postings.rows); }

  void read_all(auto&... sections) { (read(sections), ...); }

 private:
  std::string_view rest_;
};

}  // namespace linnet::listing
