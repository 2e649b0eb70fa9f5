#include "links/codes/alias.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/reserved_codes.hpp"
#include "links/codes/stems.hpp"

namespace linnet {
namespace {

Error own_path(std::string_view text) {
  return make_error(ErrorCode::reserved_alias, "{} is one of this service's own paths. Choose another alias.",
                    quote(text));
}

}  // namespace

Error alias_taken(DomainId domain, const Code& alias) {
  const std::string name = quote(alias.text());
  const std::optional<LinkKey> stem = stem_of({domain, alias.text()});
  if (!stem)
    return make_error(ErrorCode::alias_taken,
                      "The alias {} is taken, by a link or by a deleted one. Choose another.", name);
  if (stem->code == alias.text())
    return make_error(
        ErrorCode::alias_taken,
        "The alias {} is taken, by a link, by a deleted one, or as the start of somebody else's "
        "alias. Choose another.",
        name);
  return make_error(ErrorCode::alias_taken,
                    "The alias {} is taken, or its start {} belongs to another workspace. Choose another.",
                    name, quote(stem->code));
}

Error alias_restorable(const Code& alias) {
  Error error = make_error(
      ErrorCode::alias_taken,
      "The alias {} belongs to a link of yours that was deleted. It can be restored, and then edited.",
      quote(alias.text()));
  error.is_restorable = true;
  return error;
}

Result<Code> check_alias(std::string_view text, DomainId domain, const Caller& caller) {
  const bool is_default = domain == default_domain;
  if (is_utf8(text) && (is_default ? is_route : is_route_everywhere)(fold_case(text))) return own_path(text);
  if (caller.id == anonymous_caller && contains(text, '/'))
    return make_error(ErrorCode::invalid_alias,
                      "An alias with a / needs a key or an account. Use - instead.");
  auto alias = Code::from_alias(text);
  if (alias && is_default && !caller.is_admin && is_reserved_word(alias->text())) {
    return make_error(ErrorCode::reserved_alias, "The alias {} is reserved. Choose another, or ask an admin.",
                      quote(text));
  }
  return alias;
}

Result<Code> check_imported_code(std::string_view text, DomainId domain, const Caller& caller,
                                 LetterCase letter_case) {
  const bool is_default = domain == default_domain;
  if (is_default && !caller.is_admin) return check_alias(text, domain, caller);
  const auto key = LinkKey::parse(domain, text, letter_case);
  if (!key || text.size() > max_code_bytes)
    return make_error(ErrorCode::invalid_alias, "The code {} is not one line of at most {} bytes.",
                      quote(text), max_code_bytes);
  if ((is_default ? is_route : is_route_everywhere)(key->code)) return own_path(text);
  return Code::trusted(to_nfc(text));
}

}  // namespace linnet
