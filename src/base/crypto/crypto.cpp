#include "base/crypto/crypto.hpp"

#include <endian.h>
#include <sodium.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <stdexcept>

namespace linnet {
namespace {

using Word = std::array<unsigned char, 8>;

void start_sodium() {
  static const int status = sodium_init();
  if (status < 0) throw std::runtime_error("libsodium found no source of randomness");
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string encode(std::string_view bytes, int variant) {
  std::string text(sodium_base64_encoded_len(bytes.size(), variant) - 1, '\0');
  sodium_bin2base64(text.data(), text.size() + 1, bytes_of(bytes), bytes.size(), variant);
  return text;
}

std::optional<std::string> decode(std::string_view text, int variant) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(),
                        std::string(text).c_str(), text.size(), nullptr, &size, nullptr, variant) != 0) {
    return std::nullopt;
  }
  return bytes.substr(0, size);
}

}  // namespace

std::string random_bytes(std::size_t count) {
  start_sodium();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::uint64_t random_number() {
  start_sodium();
  std::uint64_t number = 0;
  randombytes_buf(&number, sizeof number);
  return number;
}

std::string random_token() { return to_hex(random_bytes(32)); }

std::string sha256(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return {hash.begin(), hash.end()};
}

std::string hmac_sha256(std::string_view key, std::string_view text) {
  crypto_auth_hmacsha256_state state{};
  std::array<unsigned char, crypto_auth_hmacsha256_BYTES> mac{};
  crypto_auth_hmacsha256_init(&state, bytes_of(key), key.size());
  crypto_auth_hmacsha256_update(&state, bytes_of(text), text.size());
  crypto_auth_hmacsha256_final(&state, mac.data());
  return {mac.begin(), mac.end()};
}

std::string to_hex(std::string_view bytes) {
  std::string hex(bytes.size() * 2, '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, bytes_of(bytes), bytes.size());
  return hex;
}

std::string to_base64(std::string_view bytes) { return encode(bytes, sodium_base64_VARIANT_ORIGINAL); }

std::string to_base64url(std::string_view bytes) {
  return encode(bytes, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

std::optional<std::string> from_base64(std::string_view text) {
  return decode(text, sodium_base64_VARIANT_ORIGINAL);
}

std::optional<std::string> from_base64url(std::string_view text) {
  return decode(text, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

std::string seal(std::string_view key, std::string_view text) {
  const std::string nonce = random_bytes(crypto_secretbox_NONCEBYTES);
  std::string box(text.size() + crypto_secretbox_MACBYTES, '\0');
  crypto_secretbox_easy(reinterpret_cast<unsigned char*>(box.data()), bytes_of(text), text.size(),
                        bytes_of(nonce), bytes_of(sha256(key)));
  return to_base64url(nonce + box);
}

std::optional<std::string> unseal(std::string_view key, std::string_view sealed) {
  const std::string bytes = from_base64url(sealed).value_or("");
  if (bytes.size() < crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES) return std::nullopt;
  const std::string_view box = std::string_view(bytes).substr(crypto_secretbox_NONCEBYTES);
  std::string text(box.size() - crypto_secretbox_MACBYTES, '\0');
  if (crypto_secretbox_open_easy(reinterpret_cast<unsigned char*>(text.data()), bytes_of(box), box.size(),
                                 bytes_of(bytes), bytes_of(sha256(key))) != 0)
    return std::nullopt;
  return text;
}

std::string slow_key(std::string_view text) {
  constexpr std::size_t memory_bytes = std::size_t{19} << 20;
  constexpr unsigned passes = 2;
  start_sodium();
  const std::array<unsigned char, crypto_pwhash_SALTBYTES> salt{};
  std::array<unsigned char, crypto_secretbox_KEYBYTES> key{};
  if (crypto_pwhash(key.data(), key.size(), text.data(), text.size(), salt.data(), passes, memory_bytes,
                    crypto_pwhash_ALG_ARGON2ID13) != 0)
    throw std::bad_alloc();
  return {key.begin(), key.end()};
}

bool secrets_match(std::string_view a, std::string_view b) {
  return a.size() == b.size() && sodium_memcmp(bytes_of(a), bytes_of(b), b.size()) == 0;
}

std::string digest(std::string_view text) {
  start_sodium();
  std::array<unsigned char, 16> hash{};
  crypto_generichash(hash.data(), hash.size(), bytes_of(text), text.size(), nullptr, 0);
  return {hash.begin(), hash.end()};
}

std::uint64_t siphash(const SipKey& key, std::uint64_t value) {
  return siphash(key, std::bit_cast<Word>(htole64(value)));
}

std::uint64_t siphash(const SipKey& key, std::span<const unsigned char> bytes) {
  Word output{};
  crypto_shorthash_siphash24(output.data(), bytes.data(), bytes.size(), key.data());
  return le64toh(std::bit_cast<std::uint64_t>(output));
}

SipKey random_sip_key() {
  start_sodium();
  SipKey key{};
  randombytes_buf(key.data(), key.size());
  return key;
}

std::uint64_t quick_hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace linnet
