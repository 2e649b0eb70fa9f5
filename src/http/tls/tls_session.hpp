#pragma once

#include <openssl/types.h>

#include "http/loop/channel.hpp"

namespace linnet::http {

/// One connection's TLS state, for its worker's thread. It reads straight from the socket, and writes to a
/// buffer, so a write never waits.
class TlsSession {
 public:
  /// Where a call reads encrypted bytes from, and where it writes them to.
  struct Wire {
    Socket* socket = nullptr;
    OutputBuffer* sealed = nullptr;
  };
  enum class Step : std::uint8_t { done, waits, ended };

  explicit TlsSession(std::shared_ptr<const TlsContext> context);
  TlsSession(TlsSession&&) = delete;
  ~TlsSession();

  Step shake_hands(Wire wire);
  /// Decrypts from one record into the start of `room`, and shrinks `room` to the part that is still free.
  Step open(Wire wire, std::span<char>& room);
  /// Encrypts `bytes` into the wire's buffer. Returns false if the session has failed.
  bool seal(Wire wire, std::string_view bytes);
  void close(Wire wire);

  [[nodiscard]] bool speaks_http2() const;
  [[nodiscard]] bool has_read_ahead() const;

 private:
  [[nodiscard]] Step step_after(int result) const;

  /// Kept until the handshake has chosen one of its certificates.
  std::shared_ptr<const TlsContext> context_;
  Wire wire_;
  /// Null if there was no memory.
  SSL* ssl_;
};

}  // namespace linnet::http
