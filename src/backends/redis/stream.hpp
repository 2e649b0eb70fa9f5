#pragma once

#include <memory>
#include <span>

#include "backends/redis/address.hpp"
#include "base/system/file.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace linnet::redis {

/// OpenSSL's client context, which holds the trusted certificate authorities. Any thread may use it.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// Makes a context that trusts the authorities in the file, or the system's if the path is empty.
Result<TlsContext> make_tls_context(const std::string& authorities_file);

/// A TCP connection, with or without TLS. Each call blocks, for about a second at most. For one thread at a
/// time.
class Stream {
 public:
  /// `tls` may be null. Otherwise the server's certificate must be for `tls_name`.
  static Result<Stream> open(const Address& address, const TlsContext& tls, const std::string& tls_name);

  Result<> write(std::string_view bytes);
  /// Reads at least one byte into the start of `buffer`, and returns what was read.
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
