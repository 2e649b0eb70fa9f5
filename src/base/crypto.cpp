#include "base/crypto.hpp"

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

std::string random_token() {
  const std::string bytes = random_bytes(32);
  std::string hex(bytes.size() * 2, '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, bytes_of(bytes), bytes.size());
  return hex;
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
