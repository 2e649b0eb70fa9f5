#include "accounts/identity/admin_key.hpp"

#include "base/crypto/crypto.hpp"
#include "base/system/file.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

Result<AdminKey> AdminKey::from_text(std::string_view text) {
  constexpr std::size_t shortest = 16;
  text = trim(text);
  if (has_control_character(text))
    return invalid("The admin key must be one line, with no control characters.");
  if (code_points(text).size() < shortest)
    return invalid("The admin key must have {} or more characters.", shortest);
  return AdminKey(text, linnet::digest(text));
}

AdminKey AdminKey::from_digest(std::string digest) { return {"", std::move(digest)}; }

Result<AdminKey> AdminKey::read(const std::string& path) {
  TRY_ASSIGN(const auto text, read_text_file(path));
  auto key = from_text(text);
  if (!key)
    return invalid("{}: {} Delete the file, and the next start makes a new key.", path, key.error().message);
  return key;
}

Result<AdminKey> AdminKey::read_or_create(const std::string& path) {
  if (!file_exists(path)) {
    TRY(write_secret_file(path, "lnt_" + random_token() + '\n'));
  }
  return read(path);
}

bool AdminKey::matches(std::string_view token) const { return secrets_match(linnet::digest(token), digest_); }

}  // namespace linnet
