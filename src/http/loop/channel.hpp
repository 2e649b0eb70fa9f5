#pragma once

// A connection's I/O: Socket makes the system calls, and Channel adds an output buffer and optional TLS. Both
// belong to the worker's thread. An "early" read or write is one that a SocketBatch has already done, and
// whose outcome the next `receive` or `send` picks up in place of a system call.

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/system/file.hpp"
#include "http/loop/output_buffer.hpp"
#include "http/loop/socket_batch.hpp"

namespace linnet::http {

/// A connected, non-blocking socket. It remembers what epoll has reported, since edge-triggered events come
/// only once.
class Socket {
 public:
  explicit Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

  void note(std::uint32_t events);
  /// Reads what has arrived. An empty view means no input for now, or for good if `input_has_ended`.
  std::string_view receive(std::span<char> buffer);
  /// Sends as much of `bytes` as the kernel takes, and removes that from the buffer. Returns whether any was
  /// sent.
  bool send(OutputBuffer& bytes);

  /// These two add the system call of the next `receive` or `send` to `batch`. Run the batch, and then make
  /// that call before the batch is used again.
  void receive_early(SocketBatch& batch) { early_bytes_ = batch.add_read(descriptor(), early_read_); }
  void send_early(SocketBatch& batch, const OutputBuffer& bytes) {
    batch.add_write(descriptor(), bytes.bytes(), send_flags(), early_write_);
  }
  [[nodiscard]] bool has_early_input() const { return early_read_.has_value(); }
  [[nodiscard]] std::string_view early_input() const {
    return {early_bytes_, static_cast<std::size_t>(std::max(early_read_.value_or(0), 0))};
  }

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  bool is_readable = false;
  /// The peer will send nothing more, but some of its bytes may still be unread.
  bool peer_has_closed = false;
  bool input_has_ended = false;
  bool is_broken = false;
  /// Sends with MSG_MORE, so that the last of the output shares a packet with the FIN.
  bool is_ending = false;

 private:
  [[nodiscard]] int send_flags() const;

  Descriptor descriptor_;
  SocketBatch::Outcome early_read_;
  SocketBatch::Outcome early_write_;
  const char* early_bytes_ = nullptr;
};

class TlsContext;
class TlsSession;

/// A connection's bytes, plain or under TLS.
class Channel {
 public:
  enum class Protocol : std::uint8_t { undecided, http1, http2, failed };

  /// `tls` is null for plain HTTP. Otherwise `shake_hands` must finish before any other I/O.
  Channel(Descriptor socket, std::shared_ptr<const TlsContext> tls);
  Channel(Channel&&) noexcept;
  Channel& operator=(Channel&&) noexcept;
  ~Channel();

  void note(std::uint32_t events) { socket_.note(events); }
  /// Advances the TLS handshake as far as the input allows. Its replies wait for the next `flush`.
  Protocol shake_hands();

  /// Returns the input that has arrived, as a view of `buffer`, or of the batch's memory after an early read.
  /// An empty view means no input for now, or for good if `input_has_ended`.
  std::string_view receive(std::span<char> buffer) {
    return tls_ ? receive_under_tls(buffer) : socket_.receive(buffer);
  }
  /// The socket's early read and write. Under TLS they do nothing, since OpenSSL decides when to read and
  /// what to write.
  void receive_early(SocketBatch& batch) {
    if (!tls_ && socket_.is_readable) socket_.receive_early(batch);
  }
  void flush_early(SocketBatch& batch) {
    if (!tls_ && !output_.empty()) socket_.send_early(batch, output_);
  }
  [[nodiscard]] bool has_early_input() const { return socket_.has_early_input(); }
  [[nodiscard]] std::string_view early_input() const { return socket_.early_input(); }
  OutputBuffer& output() { return output_; }
  /// Sends what the socket will take, and says whether that was anything.
  bool flush() { return tls_ ? flush_under_tls() : socket_.send(output_); }
  /// Lets the kernel hold output back for the FIN. The caller must end the channel as soon as the output is
  /// sent.
  void expect_end() { socket_.is_ending = true; }
  /// Shuts down the sending side, after TLS's close_notify if there is TLS.
  void end_output();

  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
  [[nodiscard]] bool is_secure() const { return tls_ != nullptr; }
  [[nodiscard]] bool has_unsent() const { return !output_.empty() || !sealed_.empty(); }
  [[nodiscard]] std::size_t unsent_bytes() const { return output_.bytes().size() + sealed_.bytes().size(); }
  /// Whether the kernel holds output that the peer has not acknowledged.
  [[nodiscard]] bool has_undelivered() const;
  [[nodiscard]] bool is_readable() const { return socket_.is_readable || has_unopened_; }
  [[nodiscard]] bool peer_has_closed() const { return socket_.peer_has_closed; }
  [[nodiscard]] bool input_has_ended() const { return socket_.input_has_ended && !has_unopened_; }
  [[nodiscard]] bool is_broken() const { return socket_.is_broken; }

 private:
  std::string_view receive_under_tls(std::span<char> buffer);
  bool flush_under_tls();

  Socket socket_;
  OutputBuffer output_;
  std::unique_ptr<TlsSession> tls_;
  /// Output that is encrypted and not yet sent.
  OutputBuffer sealed_;
  /// OpenSSL may hold records that it has read from the socket and not yet decrypted.
  bool has_unopened_ = false;
};

}  // namespace linnet::http
