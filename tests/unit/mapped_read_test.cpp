#include "base/system/mapped_read.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <filesystem>

#include "base/system/file.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

TEST(MappedRead, GivesZerosWhereTheFileWasCutOff) {
  constexpr std::size_t size = 200'000;
  const Scratch scratch;
  const std::string path = scratch.path("mapped");
  must(write_secret_file(path, std::string(size, 'x')));
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* const mapping = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  ASSERT_NE(mapping, MAP_FAILED);
  const volatile char* const last = static_cast<const char*>(mapping) + size - 1;

  const MappedRead guard;
  EXPECT_EQ(char{*last}, 'x');
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(char{*last}, 0);
  munmap(mapping, size);
}

}  // namespace
}  // namespace linnet::test
