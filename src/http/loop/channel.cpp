#include "http/loop/channel.hpp"

#include <linux/sockios.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "http/tls/tls_session.hpp"

namespace linnet::http {
namespace {

/// Makes a send or receive system call, and returns a count of bytes or a negated errno. It bypasses the C
/// library, whose wrappers spend two atomic operations on thread cancellation, which Linnet does not use.
ssize_t transfer(long call, int socket, std::span<const char> bytes, int flags) {
  const ssize_t count = syscall(call, socket, bytes.data(), bytes.size(), flags, nullptr, 0);
  return count < 0 ? -errno : count;
}

}  // namespace

void Socket::note(std::uint32_t events) {
  if ((events & (EPOLLERR | EPOLLHUP)) != 0) is_broken = true;
  if ((events & EPOLLRDHUP) != 0) peer_has_closed = true;
  if ((events & (EPOLLIN | EPOLLRDHUP)) != 0) is_readable = true;
}

std::string_view Socket::receive(std::span<char> buffer) {
  if (!is_readable) return {};
  const SocketBatch::Outcome early = std::exchange(early_read_, std::nullopt);
  const std::string_view room = early ? std::string_view(early_bytes_, SocketBatch::read_bytes)
                                      : std::string_view(buffer.data(), buffer.size());
  const ssize_t count = early ? *early : transfer(SYS_recvfrom, descriptor(), buffer, 0);
  // A short read has emptied the socket, which saves the call that would return EAGAIN. But if the peer's FIN
  // came with these bytes, no further event will tell of it, so one more read is needed.
  is_readable = count == std::ssize(room) || (count > 0 && peer_has_closed);
  if (count > 0) return room.substr(0, count);
  if (count != -EAGAIN) input_has_ended = true;
  return {};
}

bool Socket::send(OutputBuffer& bytes) {
  if (bytes.empty()) return false;
  const SocketBatch::Outcome early = std::exchange(early_write_, std::nullopt);
  const ssize_t count = early ? *early : transfer(SYS_sendto, descriptor(), bytes.bytes(), send_flags());
  if (count < 0 && count != -EAGAIN) is_broken = true;
  if (count > 0) bytes.consume(count);
  return count > 0;
}

int Socket::send_flags() const { return MSG_NOSIGNAL | (is_ending ? MSG_MORE : 0); }

Channel::Channel(Descriptor socket, std::shared_ptr<const TlsContext> tls)
    : socket_(std::move(socket)), tls_(tls ? std::make_unique<TlsSession>(std::move(tls)) : nullptr) {}
Channel::Channel(Channel&&) noexcept = default;
Channel& Channel::operator=(Channel&&) noexcept = default;
Channel::~Channel() = default;

Channel::Protocol Channel::shake_hands() {
  const TlsSession::Step step = tls_->shake_hands({&socket_, &sealed_});
  if (step == TlsSession::Step::waits) return Protocol::undecided;
  if (step == TlsSession::Step::ended) return Protocol::failed;
  has_unopened_ = tls_->has_read_ahead();
  return tls_->speaks_http2() ? Protocol::http2 : Protocol::http1;
}

std::string_view Channel::receive_under_tls(std::span<char> buffer) {
  std::span<char> room = buffer;
  while (is_readable() && !room.empty()) {
    const TlsSession::Step step = tls_->open({&socket_, &sealed_}, room);
    has_unopened_ = step == TlsSession::Step::done && tls_->has_read_ahead();
    if (step != TlsSession::Step::ended) continue;
    socket_.is_readable = false;
    socket_.input_has_ended = socket_.peer_has_closed = true;
  }
  return {buffer.data(), buffer.size() - room.size()};
}

bool Channel::flush_under_tls() {
  constexpr std::size_t most_at_once = 64 * std::size_t{1024};
  bool has_sent = false;
  do {
    if (!output_.empty() && sealed_.bytes().size() < most_at_once) {
      const std::string_view part = output_.bytes().substr(0, most_at_once);
      if (!tls_->seal({&socket_, &sealed_}, part)) socket_.is_broken = true;
      output_.consume(part.size());
    }
    has_sent = socket_.send(sealed_) || has_sent;
  } while (sealed_.empty() && !output_.empty() && !socket_.is_broken);
  return has_sent;
}

bool Channel::has_undelivered() const {
  int bytes = 0;
  return ioctl(descriptor(), SIOCOUTQ, &bytes) == 0 && bytes > 0;
}

void Channel::end_output() {
  expect_end();
  if (tls_) {
    tls_->close({&socket_, &sealed_});
    socket_.send(sealed_);
    sealed_.clear();
    tls_.reset();
  }
  has_unopened_ = false;
  shutdown(descriptor(), SHUT_WR);
}

}  // namespace linnet::http
