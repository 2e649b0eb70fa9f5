#include "safety/limits/challenge.hpp"

#include "base/crypto/crypto.hpp"
#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr std::uint64_t greatest_number = 200'000;

std::string hash_of(std::string_view salt, std::uint64_t number) {
  return to_hex(sha256(fmt::format("{}{}", salt, number)));
}

}  // namespace

std::string Challenges::make(Instant now) const {
  // The salt ends in &, or a client could move digits from the number into the expiry and keep the same hash.
  const std::string salt = fmt::format("{}?expires={}&", to_hex(random_bytes(12)),
                                       (now + std::chrono::minutes(10)).time_since_epoch() / Seconds(1));
  const std::string challenge = hash_of(salt, random_number() % greatest_number);
  JsonWriter out;
  out.begin_object()
      .name("algorithm")
      .string("SHA-256")
      .name("challenge")
      .string(challenge)
      .name("maxnumber")
      .count(greatest_number);
  return out.name("salt")
      .string(salt)
      .name("signature")
      .string(to_hex(hmac_sha256(secret_, challenge)))
      .end_object()
      .take();
}

Future<bool> Challenges::redeem(std::string payload, Instant now) const {
  const std::optional<std::string> solved = payload.empty() ? std::nullopt : check(payload, now);
  if (!solved) co_return false;
  std::vector<Charge> use{limiter_.charge(LimitName::challenges, *solved)};
  const std::vector<Grant> first_use = co_await limiter_.take(std::move(use), now);
  co_return first_use.front().granted > 0;
}

std::optional<std::string> Challenges::check(std::string_view payload, Instant now) const {
  const Json solution = Json::parse(from_base64(payload).value_or("")).value_or(Json());
  const std::string* const salt = solution["salt"].string();
  const std::string* const signature = solution["signature"].string();
  const std::optional<std::int64_t> number = solution["number"].integer();
  if (salt == nullptr || signature == nullptr || !number || !salt->ends_with('&')) return std::nullopt;
  std::string challenge = hash_of(*salt, *number);
  const auto expires = parse_integer<std::int64_t>(cut(cut(*salt, '=').after, '&').before);
  if (!secrets_match(*signature, to_hex(hmac_sha256(secret_, challenge))) ||
      expires <= now.time_since_epoch() / Seconds(1))
    return std::nullopt;
  return challenge;
}

}  // namespace linnet
