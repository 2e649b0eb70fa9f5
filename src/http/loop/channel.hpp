#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/system/file.hpp"
#include "http/loop/output_buffer.hpp"
#include "http/loop/socket_batch.hpp"

namespace linnet::http {

/// A connected socket that never blocks, and what its edge-triggered events have said of it.
class Socket {
 public:
  explicit Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

  void note(std::uint32_t events);
  /// Empty if there is nothing, for now or for good.
  std::string_view receive(std::span<char> buffer);
  /// Takes from the front of `bytes`. Says whether it took any.
  bool send(OutputBuffer& bytes);

  /// Each of these has `batch` do the kernel's part of the next such call, which must follow before the
  /// batch is used again.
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
  /// Some of its bytes may still be unread.
  bool peer_has_closed = false;
  bool input_has_ended = false;
  bool is_broken = false;
  /// The kernel holds back the last of the output until the output ends, and sends both in one packet.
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

  /// With a context, `shake_hands` comes first.
  Channel(Descriptor socket, std::shared_ptr<const TlsContext> tls);
  Channel(Channel&&) noexcept;
  Channel& operator=(Channel&&) noexcept;
  ~Channel();

  void note(std::uint32_t events) { socket_.note(events); }
  /// Goes as far as the input allows. What it has to say is then unsent.
  Protocol shake_hands();

  /// What has come, in `buffer` unless it came early. Empty if that is nothing, for now or for good.
  std::string_view receive(std::span<char> buffer) {
    return tls_ ? receive_under_tls(buffer) : socket_.receive(buffer);
  }
  /// As the socket's. Under TLS they do nothing, since it decides for itself when to read and what to write.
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
  /// Promises that the channel is ended as soon as its output is sent.
  void expect_end() { socket_.is_ending = true; }
  /// Tells the peer that what it has is all there is.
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
  /// What TLS has made of earlier output.
  OutputBuffer sealed_;
  /// TLS may hold whole records that it has read ahead.
  bool has_unopened_ = false;
};

}  // namespace linnet::http
