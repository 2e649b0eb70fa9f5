#include "base/system/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <new>

namespace linnet {

Pages::Pages(std::size_t bytes) : size_(bytes) {
  // Huge pages must be aligned, so the mapping has one to spare. The slack is never touched, and takes no
  // RAM.
  const std::size_t slack = bytes % huge == 0 ? huge : 0;
  auto* const mapping =
      mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  start_ = static_cast<char*>(mapping);
  mapping_ = {start_, Unmap{bytes + slack}};
  if (slack == 0) return;
  start_ += -std::bit_cast<std::uintptr_t>(start_) % huge;
  madvise(start_, bytes, MADV_HUGEPAGE);
}

void Pages::Unmap::operator()(char* mapping) const { munmap(mapping, bytes); }

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace linnet
