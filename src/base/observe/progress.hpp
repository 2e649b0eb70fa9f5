#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace linnet {

/// A callback for the progress of long work: the current step's name, how much is done, and how much there
/// is.
using ShowProgress = std::function<void(std::string_view step, std::uint64_t done, std::uint64_t total)>;

}  // namespace linnet
