#pragma once

#include <stdexcept>

#include "base/result.hpp"

namespace linnet {

/// A system library that only some settings need. It is loaded at its first use, since it and those that it
/// depends on would slow every start and take memory in every process. It is never unloaded.
///
/// A subclass names the file, and each function with LINNET_FUNCTION.
class SharedLibrary {
 public:
  struct Missing : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

 protected:
  SharedLibrary(const char* file, const char* package);

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;
  [[noreturn]] void fail() const;

  const char* package_;
  void* handle_;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a member's name.
#define LINNET_FUNCTION(name) decltype(&::name) name = find<decltype(::name)>(#name)

/// The library's table of functions. Any thread may call, once `load_library` has succeeded.
template <class Library>
const Library& functions_of() {
  static const Library library;
  return library;
}

/// Loads the library unless it is loaded. After a failure, such as for want of a file descriptor, the next
/// call tries again.
template <class Library>
Result<> load_library() {
  try {
    functions_of<Library>();
    return Done{};
  } catch (const SharedLibrary::Missing& missing) {
    return unavailable("{}", missing.what());
  }
}

}  // namespace linnet
