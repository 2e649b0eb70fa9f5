// What all code that handles certificates with OpenSSL needs.
#pragma once

#include <openssl/bio.h>
#include <openssl/err.h>

#include <memory>
#include <string>

namespace linnet::http {

template <class T, auto release>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(release), release>>;

/// The text must outlive the reader.
inline Owned<BIO, BIO_free> reader_of(const std::string& text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

/// Refuses to give a passphrase. Without this callback, OpenSSL would ask for one on the terminal.
inline int no_passphrase(char* /*buffer*/, int /*size*/, int /*writes*/, void* /*user*/) { return -1; }

inline std::string take_openssl_error() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL gives no cause";
}

}  // namespace linnet::http
