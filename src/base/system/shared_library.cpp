#include "base/system/shared_library.hpp"

#include <dlfcn.h>

namespace linnet {

SharedLibrary::SharedLibrary(const char* file, const char* package)
    : package_(package), handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail();
}

void* SharedLibrary::address_of(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) fail();
  return address;
}

void SharedLibrary::fail() const {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc and musl keep the message for each thread.
  throw Missing(fmt::format("Cannot load the library of Debian's package {} ({})", package_, dlerror()));
}

}  // namespace linnet
