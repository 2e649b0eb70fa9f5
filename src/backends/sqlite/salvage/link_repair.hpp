#pragma once

#include "backends/sqlite/salvage/salvage.hpp"
#include "links/codes/code_format.hpp"

namespace linnet::sqlite {

/// For a links.db. It names each link and each account record that was lost, and makes anew what can be
/// worked out from the rest. `format` is used only if the store's own was lost.
Repair link_repair(const CodeFormat& format, NoteLoss note);

}  // namespace linnet::sqlite
