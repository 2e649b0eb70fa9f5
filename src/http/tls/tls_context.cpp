#include "http/tls/tls_context.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <ctime>
#include <stdexcept>

#include "base/system/file.hpp"
#include "base/text/text.hpp"
#include "http/tls/openssl.hpp"

namespace linnet::http {
namespace {

/// Allows only ciphers that have forward secrecy and that HTTP/2 permits.
SSL_CTX* new_openssl_context() {
  SSL_CTX* const context = SSL_CTX_new(TLS_server_method());
  if (context == nullptr) throw std::runtime_error("Cannot set up TLS: " + take_openssl_error());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_read_ahead(context, 1);
  // A visitor resumes with a ticket, so the server keeps nothing, and threads share no cache.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 1);
  return context;
}

int choose_protocol(SSL* /*session*/, const unsigned char** chosen, unsigned char* size,
                    const unsigned char* offered, unsigned offered_size, void* /*user*/) {
  static constexpr std::string_view ours = "\x02h2\x08http/1.1\x08http/1.0";
  unsigned char* name = nullptr;
  if (SSL_select_next_proto(&name, size, reinterpret_cast<const unsigned char*>(ours.data()), ours.size(),
                            offered, offered_size) != OPENSSL_NPN_NEGOTIATED)
    return SSL_TLSEXT_ERR_ALERT_FATAL;
  *chosen = name;
  return SSL_TLSEXT_ERR_OK;
}

}  // namespace

struct Certificate::Parts {
  ~Parts() { sk_X509_pop_free(chain, X509_free); }

  Owned<X509, X509_free> leaf;
  STACK_OF(X509) * chain = sk_X509_new_null();
  Owned<EVP_PKEY, EVP_PKEY_free> key;
};

Result<Certificate> Certificate::load(const std::string& chain_file, const std::string& key_file) {
  TRY_ASSIGN(const std::string chain, read_text_file(chain_file));
  TRY_ASSIGN(const std::string key, read_text_file(key_file));
  return parse({chain_file, chain}, {key_file, key});
}

Result<Certificate> Certificate::parse(const Pem& chain, const Pem& key) {
  const auto parts = std::make_shared<Parts>();
  const auto reader = reader_of(chain.text);
  const auto next = [&] { return PEM_read_bio_X509(reader.get(), nullptr, no_passphrase, nullptr); };
  parts->leaf.reset(next());
  if (parts->leaf) {
    while (X509* const issuer = next()) sk_X509_push(parts->chain, issuer);
  }
  const bool is_whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  parts->key.reset(PEM_read_bio_PrivateKey(reader_of(key.text).get(), nullptr, no_passphrase, nullptr));
  const bool matches =
      parts->leaf && parts->key && X509_check_private_key(parts->leaf.get(), parts->key.get()) == 1;
  ERR_clear_error();
  if (!is_whole) return invalid("A certificate in {} is cut short or damaged.", chain.name);
  if (!parts->leaf) return invalid("{} has no certificate in PEM form.", chain.name);
  if (!parts->key) return invalid("{} has no private key in PEM form, or it needs a passphrase.", key.name);
  if (!matches)
    return invalid("The key in {} is not that of the first certificate in {}.", key.name, chain.name);

  Certificate certificate(parts);
  static const Owned<SSL_CTX, SSL_CTX_free> trial(new_openssl_context());
  if (!certificate.give_to(Owned<SSL, SSL_free>(SSL_new(trial.get())).get()))
    return invalid("The certificate in {} cannot be used: {}.", chain.name, take_openssl_error());
  return certificate;
}

std::vector<std::string> Certificate::names() const {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> all(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(parts_->leaf.get(), NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> names;
  for (int i = 0; i < sk_GENERAL_NAME_num(all.get()); ++i) {
    int type = 0;
    const auto* const text =
        static_cast<ASN1_STRING*>(GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(all.get(), i), &type));
    if (type == GEN_DNS)
      names.push_back(to_lower(std::string_view(reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
                                                ASN1_STRING_length(text))));
  }
  return names;
}

Validity Certificate::validity() const {
  const auto instant_of = [](const ASN1_TIME* given) {
    std::tm time{};
    ASN1_TIME_to_tm(given, &time);
    return Instant(Seconds(timegm(&time)));
  };
  return {instant_of(X509_get0_notBefore(parts_->leaf.get())),
          instant_of(X509_get0_notAfter(parts_->leaf.get()))};
}

bool Certificate::give_to(SSL_CTX* context) const {
  return SSL_CTX_use_cert_and_key(context, parts_->leaf.get(), parts_->key.get(), parts_->chain, 1) == 1;
}

bool Certificate::give_to(SSL* session) const {
  return SSL_use_cert_and_key(session, parts_->leaf.get(), parts_->key.get(), parts_->chain, 1) == 1;
}

TlsContext::TlsContext(std::vector<Certificate> certificates,
                       std::shared_ptr<const IssuedCertificates> issued)
    : issued_(std::move(issued)), certificates_(std::move(certificates)), context_(new_openssl_context()) {
  for (const Certificate& certificate : certificates_) {
    for (const std::string& name : certificate.names()) {
      const Certificate*& best = by_name_[name];
      if (best == nullptr || best->expires_at() < certificate.expires_at()) best = &certificate;
    }
  }
  SSL_CTX_set_alpn_select_cb(context_, choose_protocol, nullptr);
  // A lone certificate is set on the context, since setting it on each session would check its key each time.
  if (!issued_ && certificates_.size() == 1 && certificates_.front().give_to(context_)) return;
  SSL_CTX_set_cert_cb(
      context_,
      [](SSL* session, void* self) {
        const char* const host = SSL_get_servername(session, TLSEXT_NAMETYPE_host_name);
        const auto chosen = static_cast<TlsContext*>(self)->certificate_for(host != nullptr ? host : "");
        return static_cast<int>(chosen && chosen->give_to(session));
      },
      this);
}

TlsContext::~TlsContext() { SSL_CTX_free(context_); }

SSL* TlsContext::new_session() const { return SSL_new(context_); }

std::vector<Validity> TlsContext::validities() const {
  std::vector<Validity> all = issued_ ? issued_->validities() : std::vector<Validity>();
  if (by_name_.empty() && !certificates_.empty()) all.push_back(certificates_.front().validity());
  for (const auto& [name, certificate] : by_name_)
    all.push_back(certificate_for(name).value_or(*certificate).validity());
  return all;
}

std::optional<Certificate> TlsContext::file_for(const std::string& host) const {
  auto found = by_name_.find(host);
  if (found == by_name_.end()) found = by_name_.find("*." + std::string(cut(host, '.').after));
  return found == by_name_.end() ? std::nullopt : std::optional(*found->second);
}

std::optional<Certificate> TlsContext::certificate_for(std::string_view host) const {
  const std::string name = to_lower(host.substr(0, host.find_last_not_of('.') + 1));
  std::optional<Certificate> from_file = file_for(name);
  std::optional<Certificate> issued =
      issued_ && !name.empty() ? issued_->certificate_for(name) : std::nullopt;
  if (from_file && (!issued || from_file->expires_at() >= issued->expires_at())) return from_file;
  if (issued) return issued;
  if (!certificates_.empty()) return certificates_.front();
  return issued_ ? issued_->certificate_for("") : std::nullopt;
}

}  // namespace linnet::http
