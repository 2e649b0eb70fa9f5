// libFuzzer's entry. FUZZER in the environment says which to run.

#include <cstdint>
#include <map>

#include "fuzz/fuzzers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace linnet::fuzz;
  static const auto run = [] {
    const std::map<std::string_view, void (*)(std::string_view)> all{
        {"aliases", aliases}, {"batches", batches},   {"imports", imports}, {"requests", requests},
        {"routes", routes},   {"settings", settings}, {"targets", targets}};
    const char* const name = std::getenv("FUZZER");  // NOLINT(concurrency-mt-unsafe): there is one thread.
    require(name != nullptr && all.contains(name), "FUZZER names a fuzzer");
    return all.at(name);
  }();
  run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
