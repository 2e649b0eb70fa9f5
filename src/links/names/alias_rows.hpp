#pragma once

#include "base/async/future.hpp"
#include "links/model/link.hpp"

namespace linnet {

class LinkReader;

/// The row that holds one of a link's extra aliases, yet without an id.
Link alias_row(const Link& link, const std::string& alias, LetterCase letter_case);

/// Puts in the place of each alias's row the link that it leads to, or nothing if that link no longer has the
/// alias.
Future<Result<Links>> follow_aliases(LinkReader& store, Future<Result<Links>> finding);

}  // namespace linnet
