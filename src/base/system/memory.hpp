#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace linnet {

/// Zeroed memory straight from the kernel, which takes none until it is touched and has it all back at the
/// end. A multiple of `huge` asks for huge pages, which make random reads of a large structure much cheaper.
class Pages {
 public:
  static constexpr std::size_t huge = std::size_t{2} << 20;

  explicit Pages(std::size_t bytes);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// For a type whose zero bytes are a value.
  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(start_), size_ / sizeof(T)};
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(char* mapping) const;
  };

  std::unique_ptr<char, Unmap> mapping_;
  char* start_;
  std::size_t size_;
};

/// Gives the kernel what the allocator holds free, after work that took much for a short time.
void return_free_memory();

}  // namespace linnet
