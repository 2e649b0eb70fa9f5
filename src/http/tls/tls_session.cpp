#include "http/tls/tls_session.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "http/tls/tls_context.hpp"

namespace linnet::http {
namespace {

TlsSession::Wire& wire_of(BIO* bio) { return *static_cast<TlsSession::Wire*>(BIO_get_data(bio)); }

int read_wire(BIO* bio, char* buffer, int size) {
  Socket& socket = *wire_of(bio).socket;
  const std::string_view bytes = socket.receive({buffer, static_cast<std::size_t>(size)});
  BIO_clear_retry_flags(bio);
  if (!bytes.empty() || socket.input_has_ended) return static_cast<int>(bytes.size());
  BIO_set_retry_read(bio);
  return -1;
}

int write_wire(BIO* bio, const char* bytes, int size) {
  wire_of(bio).sealed->append(std::string_view(bytes, size));
  return size;
}

long control_wire(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
  return command == BIO_CTRL_FLUSH ? 1 : 0;
}

const BIO_METHOD* wire_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* const made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "linnet");
    BIO_meth_set_read(made, read_wire);
    BIO_meth_set_write(made, write_wire);
    BIO_meth_set_ctrl(made, control_wire);
    return made;
  }();
  return method;
}

}  // namespace

TlsSession::TlsSession(std::shared_ptr<const TlsContext> context)
    : context_(std::move(context)), ssl_(context_->new_session()) {
  BIO* const bio = ssl_ == nullptr ? nullptr : BIO_new(wire_method());
  if (bio == nullptr) {
    SSL_free(std::exchange(ssl_, nullptr));
    return;
  }
  BIO_set_data(bio, &wire_);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_, bio, bio);
  SSL_set_accept_state(ssl_);
}

TlsSession::~TlsSession() { SSL_free(ssl_); }

TlsSession::Step TlsSession::shake_hands(Wire wire) {
  if (ssl_ == nullptr) return Step::ended;
  wire_ = wire;
  const Step step = step_after(SSL_do_handshake(ssl_));
  if (step == Step::done) context_.reset();
  return step;
}

TlsSession::Step TlsSession::open(Wire wire, std::span<char>& room) {
  wire_ = wire;
  const int count = SSL_read(ssl_, room.data(), static_cast<int>(room.size()));
  if (count > 0) room = room.subspan(count);
  return step_after(count);
}

bool TlsSession::seal(Wire wire, std::string_view bytes) {
  wire_ = wire;
  return step_after(SSL_write(ssl_, bytes.data(), static_cast<int>(bytes.size()))) == Step::done;
}

void TlsSession::close(Wire wire) {
  wire_ = wire;
  // OpenSSL reports a failed session as being in its handshake. Such a session has already sent its alert.
  if (SSL_in_init(ssl_) == 0 && SSL_shutdown(ssl_) < 0) ERR_clear_error();
}

bool TlsSession::speaks_http2() const {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl_, &name, &size);
  return std::string_view(reinterpret_cast<const char*>(name), size) == "h2";
}

bool TlsSession::has_read_ahead() const { return SSL_has_pending(ssl_) == 1; }

TlsSession::Step TlsSession::step_after(int result) const {
  if (result > 0) return Step::done;
  if (SSL_want_read(ssl_) && BIO_should_retry(SSL_get_rbio(ssl_)) != 0) return Step::waits;
  ERR_clear_error();
  return Step::ended;
}

}  // namespace linnet::http
