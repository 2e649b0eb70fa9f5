#include "backends/redis/stream.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include "base/system/ip_address.hpp"

namespace linnet::redis {

Result<TlsContext> make_tls_context(const std::string& authorities_file) {
  TlsContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  const int loaded = authorities_file.empty()
                         ? SSL_CTX_set_default_verify_paths(context.get())
                         : SSL_CTX_load_verify_file(context.get(), authorities_file.c_str());
  if (loaded != 1)
    return invalid("Cannot read certificates in PEM form from redis.ca_file, {}.", authorities_file);
  return context;
}

void Stream::Free::operator()(ssl_st* session) const { SSL_free(session); }

Result<Stream> Stream::open(const Address& address, const TlsContext& tls, const std::string& tls_name) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int status =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
      status != 0)
    return unavailable("{}", gai_strerror(status));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

  Stream stream;
  for (const addrinfo* next = found;; next = next->ai_next) {
    if (next == nullptr) return stream.failure();
    stream.socket_ = Descriptor(socket(next->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int descriptor = stream.socket_.get();
    const timeval patience{.tv_sec = 1};
    const int on = 1;
    // Makes a close discard unsent bytes, so that a command which was given up cannot arrive long afterwards.
    const linger reset{.l_onoff = 1};
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(descriptor, next->ai_addr, next->ai_addrlen) == 0) break;
  }
  if (!tls) return stream;

  stream.session_.reset(SSL_new(tls.get()));
  SSL* const session = stream.session_.get();
  if (!IpAddress::parse(tls_name)) SSL_set_tlsext_host_name(session, tls_name.c_str());
  if (SSL_set1_host(session, tls_name.c_str()) != 1 || SSL_set_fd(session, stream.socket_.get()) != 1 ||
      SSL_connect(session) != 1)
    return stream.failure();
  return stream;
}

Result<> Stream::write(std::string_view bytes) {
  while (!bytes.empty()) {
    errno = 0;
    const std::int64_t count = session_
                                   ? SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size()))
                                   : send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count <= 0) return failure();
    bytes.remove_prefix(count);
  }
  return Done{};
}

Result<std::string_view> Stream::read(std::span<char> buffer) {
  errno = 0;
  const std::int64_t count = session_
                                 ? SSL_read(session_.get(), buffer.data(), static_cast<int>(buffer.size()))
                                 : recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (count <= 0) return failure();
  return std::string_view(buffer.data(), count);
}

Error Stream::failure() const {
  if (errno == EAGAIN || errno == EINPROGRESS) return unavailable("it was silent for a second");
  std::string cause = errno == 0 ? "it closed the connection" : last_system_error();
  if (const char* const reason = ERR_reason_error_string(ERR_get_error())) cause = reason;
  ERR_clear_error();
  if (session_ && SSL_get_verify_result(session_.get()) != X509_V_OK)
    cause = fmt::format("its certificate is not trusted ({})",
                        X509_verify_cert_error_string(SSL_get_verify_result(session_.get())));
  return unavailable("{}", cause);
}

}  // namespace linnet::redis
