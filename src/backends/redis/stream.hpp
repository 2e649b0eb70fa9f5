#pragma once

#include <memory>
#include <span>

#include "backends/redis/address.hpp"
#include "base/system/file.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace linnet::redis {

/// Whom to trust. Any thread may use it.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// With no file, it trusts the system's authorities.
Result<TlsContext> make_tls_context(const std::string& authorities_file);

/// A TCP connection, with or without TLS. Each call blocks, for about a second at most.
class Stream {
 public:
  /// `tls` may be null. Otherwise the server's certificate must be for `tls_name`.
  static Result<Stream> open(const Address& address, const TlsContext& tls, const std::string& tls_name);

  Result<> write(std::string_view bytes);
  /// At least one byte, at the start of `buffer`.
  Result<std::string_view> read(std::span<char> buffer);

 private:
  struct Free {
    void operator()(ssl_st* session) const;
  };

  [[nodiscard]] Error failure() const;

  Descriptor socket_;
  std::unique_ptr<ssl_st, Free> session_;
};

}  // namespace linnet::redis
