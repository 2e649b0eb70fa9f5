#pragma once

#include "links/codes/code.hpp"
#include "links/model/caller.hpp"

namespace linnet {

/// A code that a caller chose: its spelling, and whether it is kept for others.
Result<Code> check_alias(std::string_view text, DomainId domain, const Caller& caller);

/// The same for an import, where an admin, or the owner of the domain, keeps any code that is not a route.
Result<Code> check_imported_code(std::string_view text, DomainId domain, const Caller& caller,
                                 LetterCase letter_case);

Error alias_taken(DomainId domain, const Code& alias);
/// In its place, where the alias is the code of a deleted link that the caller could restore.
Error alias_restorable(const Code& alias);

}  // namespace linnet
