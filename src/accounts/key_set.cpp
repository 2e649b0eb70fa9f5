#include "accounts/key_set.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include "accounts/record_json.hpp"
#include "base/crypto.hpp"

namespace linnet {
namespace {

constexpr std::size_t p256_bytes = 32;

template <auto Free>
struct Release {
  void operator()(auto* value) const { Free(value); }
};
template <class T, void (*Free)(T*)>
using Owned = std::unique_ptr<T, Release<Free>>;
using Number = Owned<BIGNUM, BN_free>;
using Parameters = Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free>;
using PublicKey = std::shared_ptr<EVP_PKEY>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

Number number_of(std::string_view bytes) {
  return Number(BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr));
}

std::string decoded(const FieldReader& jwk, std::string_view name) {
  return from_base64url(jwk.text(name)).value_or("");
}

PublicKey key_from(const char* type, const Parameters& parameters) {
  const Owned<OSSL_PARAM, OSSL_PARAM_free> list(OSSL_PARAM_BLD_to_param(parameters.get()));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr));
  EVP_PKEY* key = nullptr;
  if (!list || !context || EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, list.get()) != 1) {
    return nullptr;
  }
  return {key, EVP_PKEY_free};
}

PublicKey rsa_key(const FieldReader& jwk) {
  constexpr int fewest_bits = 2048;
  const Number modulus = number_of(decoded(jwk, "n"));
  const Number exponent = number_of(decoded(jwk, "e"));
  const Parameters parameters(OSSL_PARAM_BLD_new());
  if (!modulus || !exponent || !parameters || BN_num_bits(modulus.get()) < fewest_bits) return nullptr;
  OSSL_PARAM_BLD_push_BN(parameters.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(parameters.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return key_from("RSA", parameters);
}

PublicKey p256_key(const FieldReader& jwk) {
  const std::string point = '\4' + decoded(jwk, "x") + decoded(jwk, "y");
  const Parameters parameters(OSSL_PARAM_BLD_new());
  if (!parameters || jwk.text("crv") != "P-256" || point.size() != 1 + 2 * p256_bytes) return nullptr;
  OSSL_PARAM_BLD_push_utf8_string(parameters.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(parameters.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  return key_from("EC", parameters);
}

/// A JWS has the two numbers side by side, and OpenSSL takes them in DER.
std::string to_der(std::string_view signature) {
  const Owned<ECDSA_SIG, ECDSA_SIG_free> pair(ECDSA_SIG_new());
  if (!pair || signature.size() != 2 * p256_bytes ||
      ECDSA_SIG_set0(pair.get(), number_of(signature.substr(0, p256_bytes)).release(),
                     number_of(signature.substr(p256_bytes)).release()) != 1) {
    return "";
  }
  std::string der(std::max(i2d_ECDSA_SIG(pair.get(), nullptr), 0), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &end);
  return der;
}

bool is_signed(EVP_PKEY* key, std::string_view text, std::string_view signature) {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  const bool is_valid =
      context && EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key) == 1 &&
      EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(text), text.size()) ==
          1;
  ERR_clear_error();
  return is_valid;
}

}  // namespace

Result<KeySet> KeySet::parse(std::string_view json) {
  const Result<Json> document = Json::parse(json);
  if (!document || (*document)["keys"].array() == nullptr) return unavailable("it is not a JSON Web Key Set");
  KeySet set;
  for (const Json& item : *(*document)["keys"].array()) {
    const FieldReader jwk{item};
    Key key{jwk.text("kid")};
    if (jwk.text("kty") == "RSA") key = {key.id, "RS256", rsa_key(jwk)};
    if (jwk.text("kty") == "EC") key = {key.id, "ES256", p256_key(jwk)};
    const auto allows = [&](std::string_view name, std::string_view value) {
      return item[name].is_null() || jwk.text(name) == value;
    };
    if (key.value && allows("alg", key.algorithm) && allows("use", "sig"))
      set.keys_.push_back(std::move(key));
  }
  return set;
}

bool KeySet::verifies(std::string_view algorithm, std::string_view key_id, std::string_view text,
                      std::string_view signature) const {
  const std::string bytes = algorithm == "ES256" ? to_der(signature) : std::string(signature);
  return std::ranges::any_of(keys_, [&](const Key& key) {
    return key.algorithm == algorithm && (key_id.empty() || key.id == key_id) &&
           is_signed(key.value.get(), text, bytes);
  });
}

}  // namespace linnet
