#pragma once

#include <span>
#include <string_view>

#include "backends/postgres/client/connection.hpp"
#include "backends/sql/migration.hpp"

namespace linnet::postgres {

/// Each waits until no other write of its kind is under way, on any node.
inline constexpr std::string_view link_write_lock = "SELECT linnet_begin_write_9()";
inline constexpr std::string_view click_write_lock =
    "SELECT pg_advisory_xact_lock(1282307148, 2), set_config('linnet.click_format', '9', true)";

/// Once released, a migration never changes. The version before it may still be running, and must
/// go on redirecting. If its writes could do harm, the migration renames the function of `link_write_lock`.
std::span<const sql::Migration> migrations();

/// Blocks while it brings a database up to date. Any number of nodes may do so at once, and one that is
/// killed leaves its work for the next. A database from a newer version is refused, untouched.
Result<> migrate(const std::string& url, const ShowProgress& progress = nullptr,
                 std::span<const sql::Migration> steps = migrations());

}  // namespace linnet::postgres
