#pragma once

// Randomness, hashes, encodings and encryption. Any thread may call.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace linnet {

std::string random_bytes(std::size_t count);
std::uint64_t random_number();
/// 256 random bits in hexadecimal.
std::string random_token();

/// Compares two secrets in a time that does not reveal where they differ.
bool secrets_match(std::string_view a, std::string_view b);

/// A 16-byte BLAKE2b hash, for where it must be infeasible to find two texts with the same hash.
std::string digest(std::string_view text);

std::string sha256(std::string_view text);
std::string hmac_sha256(std::string_view key, std::string_view text);

std::string to_hex(std::string_view bytes);
std::string to_base64(std::string_view bytes);
std::string to_base64url(std::string_view bytes);
/// The two decoders return nothing for invalid input. Base64url has no padding.
std::optional<std::string> from_base64(std::string_view text);
std::optional<std::string> from_base64url(std::string_view text);

/// Encrypts and signs, with a key of any length. The result is safe in a URL, a cookie or JSON.
std::string seal(std::string_view key, std::string_view text);
/// Undoes `seal`. Returns nothing if `sealed` was changed, or was sealed with another key.
std::optional<std::string> unseal(std::string_view key, std::string_view sealed);

/// Derives a key from a guessable text, such as a password. Argon2id makes each guess, and this call, take
/// tens of milliseconds.
std::string slow_key(std::string_view text);

using SipKey = std::array<unsigned char, 16>;
/// SipHash-2-4 of the value's little-endian bytes.
std::uint64_t siphash(const SipKey& key, std::uint64_t value);
std::uint64_t siphash(const SipKey& key, std::span<const unsigned char> bytes);
SipKey random_sip_key();

/// XXH3: a fast hash that is the same in every release. It is not cryptographic.
std::uint64_t quick_hash(std::string_view text, std::uint64_t seed = 0);

}  // namespace linnet
