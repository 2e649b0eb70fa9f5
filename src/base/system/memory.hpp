#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace linnet {

/// An anonymous memory mapping. It starts zeroed, takes no RAM until it is touched, and goes back to the
/// kernel when destroyed. A size that is a multiple of `huge` asks for huge pages, which make random reads of
/// a large structure much cheaper. Users must synchronise their own access.
class Pages {
 public:
  static constexpr std::size_t huge = std::size_t{2} << 20;

  explicit Pages(std::size_t bytes);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The memory as an array of T, for which all-zero bytes must be a valid value.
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
