#include "base/system/mapped_read.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

namespace linnet {
namespace {

thread_local volatile std::sig_atomic_t mapped_reads = 0;
struct sigaction earlier_bus_action{};
std::uintptr_t page_bytes = 0;

void on_bus_error(int signal, siginfo_t* fault, void* /*context*/) {
  if (mapped_reads > 0 && fault->si_code == BUS_ADRERR) {
    char* const page =
        static_cast<char*>(fault->si_addr) - reinterpret_cast<std::uintptr_t>(fault->si_addr) % page_bytes;
    if (mmap(page, page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
      return;
  }
  // A fault happens again on return, and meets the earlier handler. A signal that was sent must be sent
  // again.
  sigaction(signal, &earlier_bus_action, nullptr);
  if (fault->si_code <= 0) static_cast<void>(raise(signal));
}

bool catch_bus_errors() {
  page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGBUS, &action, &earlier_bus_action) == 0;
}

}  // namespace

MappedRead::MappedRead() {
  [[maybe_unused]] static const bool is_caught = catch_bus_errors();
  mapped_reads = mapped_reads + 1;
}

MappedRead::~MappedRead() { mapped_reads = mapped_reads - 1; }

}  // namespace linnet
