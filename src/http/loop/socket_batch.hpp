#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/result.hpp"
#include "base/system/memory.hpp"

struct io_uring;

namespace linnet::http {

/// Reads or writes many sockets in one system call, through io_uring. Entering the kernel for each is
/// costly, above all on CPUs where it must guard against speculation.
///
/// Nothing waits: when `run` returns, each transfer is over and the kernel holds no buffer. It is for the
/// thread that opened it.
class SocketBatch {
 public:
  static constexpr std::size_t most_transfers = 64;
  /// The most that one read takes. Few requests' heads are longer. It is not a power of two, so that the
  /// buffers spread over the sets of the CPU's cache.
  static constexpr std::size_t read_bytes = 4032;

  /// A count of bytes, or an errno below zero. It stays empty if the transfer was not tried.
  using Outcome = std::optional<int>;

  /// Fails before Linux 6.1, and where io_uring is forbidden, as it is in most containers.
  static Result<SocketBatch> open();

  /// Queues a read, and returns where its bytes will be until the next batch is run. `outcome` must live
  /// until `run` returns. A batch holds at most `most_transfers` reads and writes.
  const char* add_read(int socket, Outcome& outcome);
  void add_write(int socket, std::string_view bytes, int flags, Outcome& outcome);
  [[nodiscard]] bool empty() const { return added_ == 0; }
  /// Performs the queued transfers. After a failure, the batch must not be used again.
  Result<> run();

 private:
  struct Close {
    void operator()(io_uring* ring) const;
  };

  SocketBatch() = default;

  std::unique_ptr<io_uring, Close> ring_;
  Pages input_{most_transfers * read_bytes};
  std::size_t added_ = 0;
};

}  // namespace linnet::http
