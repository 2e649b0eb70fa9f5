#include "http/loop/socket_batch.hpp"

#include <liburing.h>

#include <system_error>

namespace linnet::http {
namespace {

Error ring_error(int negated_errno) {
  return unavailable("{}", std::generic_category().message(-negated_errno));
}

io_uring_sqe* next_entry(io_uring* ring, SocketBatch::Outcome& outcome) {
  io_uring_sqe* const entry = io_uring_get_sqe(ring);
  if (entry == nullptr) throw std::logic_error("A batch has too many transfers.");
  io_uring_sqe_set_data(entry, &outcome);
  return entry;
}

}  // namespace

Result<SocketBatch> SocketBatch::open() {
  auto ring = std::make_unique<io_uring>();
  const int status =
      io_uring_queue_init(most_transfers, ring.get(),
                          IORING_SETUP_SUBMIT_ALL | IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN);
  if (status < 0) return ring_error(status);
  SocketBatch batch;
  batch.ring_.reset(ring.release());
  return batch;
}

void SocketBatch::Close::operator()(io_uring* ring) const {
  io_uring_queue_exit(std::unique_ptr<io_uring>(ring).get());
}

// Without MSG_DONTWAIT, io_uring would wait for the socket, even one that is set not to block.
const char* SocketBatch::add_read(int socket, Outcome& outcome) {
  io_uring_sqe* const entry = next_entry(ring_.get(), outcome);
  char* const room = &input_.as<char>()[added_++ * read_bytes];
  io_uring_prep_recv(entry, socket, room, read_bytes, MSG_DONTWAIT);
  return room;
}

void SocketBatch::add_write(int socket, std::string_view bytes, int flags, Outcome& outcome) {
  io_uring_prep_send(next_entry(ring_.get(), outcome), socket, bytes.data(), bytes.size(),
                     flags | MSG_DONTWAIT);
  ++added_;
}

Result<> SocketBatch::run() {
  while (added_ > 0) {
    const int status = io_uring_submit_and_wait(ring_.get(), static_cast<unsigned>(added_));
    std::array<io_uring_cqe*, most_transfers> ended;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const unsigned count = io_uring_peek_batch_cqe(ring_.get(), ended.data(), ended.size());
    for (const io_uring_cqe* const one : std::span(ended).first(count))
      *static_cast<Outcome*>(io_uring_cqe_get_data(one)) = one->res;
    io_uring_cq_advance(ring_.get(), count);
    added_ -= count;
    if (status < 0 && status != -EINTR) return ring_error(status);
  }
  return Done{};
}

}  // namespace linnet::http
