#pragma once

#include <span>

#include "backends/sqlite/connection.hpp"

namespace linnet::sqlite {

/// The SQL functions that a connection must have for lists.
std::span<const Function> list_functions();

}  // namespace linnet::sqlite
