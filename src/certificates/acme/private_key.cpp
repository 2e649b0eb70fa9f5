#include "certificates/acme/private_key.hpp"

#include <openssl/core_names.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <stdexcept>

#include "base/crypto/crypto.hpp"
#include "http/tls/openssl.hpp"

namespace linnet::acme {
namespace {

using http::Owned;

void require_success(bool has_worked) {
  if (!has_worked) throw std::runtime_error("OpenSSL failed: " + http::take_openssl_error());
}

unsigned char* bytes_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string padded(const BIGNUM* number) {
  constexpr int size = 32;
  std::string bytes(size, '\0');
  require_success(BN_bn2binpad(number, bytes_in(bytes), size) == size);
  return bytes;
}

/// `encode` is one of OpenSSL's i2d functions.
template <class Object>
std::string der_of(const Object* object, int (*encode)(const Object*, unsigned char**)) {
  const int size = encode(object, nullptr);
  require_success(size > 0);
  std::string bytes(size, '\0');
  unsigned char* end = bytes_in(bytes);
  encode(object, &end);
  return bytes;
}

}  // namespace

PrivateKey::PrivateKey(EVP_PKEY* key) : key_(key, EVP_PKEY_free) {}

PrivateKey PrivateKey::generate() {
  PrivateKey made(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  require_success(made.key_ != nullptr);
  return made;
}

Result<PrivateKey> PrivateKey::from_pem(const std::string& pem) {
  PrivateKey read(PEM_read_bio_PrivateKey(http::reader_of(pem).get(), nullptr, http::no_passphrase, nullptr));
  if (read.key_ == nullptr) return invalid("The stored key cannot be read: {}.", http::take_openssl_error());
  return read;
}

std::string PrivateKey::pem() const {
  const Owned<BIO, BIO_free> out(BIO_new(BIO_s_mem()));
  require_success(PEM_write_bio_PrivateKey(out.get(), key_.get(), nullptr, nullptr, 0, nullptr, nullptr) ==
                  1);
  std::string text(BIO_ctrl_pending(out.get()), '\0');
  BIO_read(out.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::string PrivateKey::jwk() const {
  const auto coordinate = [&](const char* name) {
    BIGNUM* number = nullptr;
    require_success(EVP_PKEY_get_bn_param(key_.get(), name, &number) == 1);
    return to_base64url(padded(Owned<BIGNUM, BN_free>(number).get()));
  };
  return fmt::format(R"({{"crv":"P-256","kty":"EC","x":"{}","y":"{}"}})",
                     coordinate(OSSL_PKEY_PARAM_EC_PUB_X), coordinate(OSSL_PKEY_PARAM_EC_PUB_Y));
}

std::string PrivateKey::sign(std::string_view text) const {
  std::string hash = sha256(text);
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new(key_.get(), nullptr));
  std::string der(EVP_PKEY_get_size(key_.get()), '\0');
  std::size_t size = der.size();
  require_success(EVP_PKEY_sign_init(context.get()) == 1 &&
                  EVP_PKEY_sign(context.get(), bytes_in(der), &size, bytes_in(hash), hash.size()) == 1);
  const unsigned char* start = bytes_in(der);
  const Owned<ECDSA_SIG, ECDSA_SIG_free> signature(d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(size)));
  require_success(signature != nullptr);
  return padded(ECDSA_SIG_get0_r(signature.get())) + padded(ECDSA_SIG_get0_s(signature.get()));
}

std::string PrivateKey::request_for(const std::string& host) const {
  const Owned<X509_REQ, X509_REQ_free> request(X509_REQ_new());
  const Owned<X509_EXTENSION, X509_EXTENSION_free> names(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, ("DNS:" + host).c_str()));
  const auto free_list = [](STACK_OF(X509_EXTENSION) * list) { sk_X509_EXTENSION_free(list); };
  const std::unique_ptr<STACK_OF(X509_EXTENSION), decltype(free_list)> extensions(
      sk_X509_EXTENSION_new_null());
  require_success(request && names && sk_X509_EXTENSION_push(extensions.get(), names.get()) > 0 &&
                  X509_REQ_add_extensions(request.get(), extensions.get()) == 1 &&
                  X509_REQ_set_pubkey(request.get(), key_.get()) == 1 &&
                  X509_REQ_sign(request.get(), key_.get(), EVP_sha256()) > 0);
  return der_of(request.get(), i2d_X509_REQ);
}

std::string renewal_id(const std::string& chain) {
  const Owned<X509, X509_free> leaf(
      PEM_read_bio_X509(http::reader_of(chain).get(), nullptr, http::no_passphrase, nullptr));
  const ASN1_OCTET_STRING* const issuer = leaf ? X509_get0_authority_key_id(leaf.get()) : nullptr;
  ERR_clear_error();
  if (issuer == nullptr) return "";
  constexpr std::size_t tag_and_length = 2;
  const std::string_view issuer_bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(issuer)),
                                      ASN1_STRING_length(issuer));
  return to_base64url(issuer_bytes) + '.' +
         to_base64url(der_of(X509_get0_serialNumber(leaf.get()), i2d_ASN1_INTEGER).substr(tag_and_length));
}

}  // namespace linnet::acme
