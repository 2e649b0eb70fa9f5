#pragma once

// A visit falls back from `docs/login` and from `docs.` to `docs`, so whoever has one of the longer names
// takes visitors from the shorter one. All of them have the stem `docs`. On the default domain, which
// workspaces share, a stem belongs to the first workspace that uses it.

#include <optional>
#include <string>

#include "links/model/caller.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// Whether chat and mail may stick this to the end of a link, so that a visit drops it.
bool is_stray(char32_t c);

/// The key's first segment, without the strays and the + of a preview at its end. Nothing on a custom domain.
std::optional<LinkKey> stem_of(const LinkKey& key);

/// Whether it has a stem that is not all of it.
inline bool extends_its_stem(const LinkKey& key) { return stem_of(key).value_or(key) != key; }

}  // namespace linnet
