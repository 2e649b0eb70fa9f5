#pragma once

#include <span>

#include "transfer/row.hpp"

namespace linnet::transfer {

/// Finds each field's column: where the map says, or else by its usual names. Fails if two could be the
/// target or the code, or if the map names one that is not there.
Result<ByField<std::size_t>> match_columns(std::span<const std::string> headers, const ColumnMap& map);

/// Sets what the headers tell of who wrote the file. `kind` is CSV or JSON.
void recognise_origin(std::string_view kind, Layout& layout);

/// Takes the cells that the columns pick. One past the end is empty.
Cells pick_cells(std::span<const std::string> cells, const ByField<std::size_t>& columns);

std::optional<Field> parse_field(std::string_view name);

/// Whether columns were refused because two of them fit one field.
bool is_ambiguity(const Error& error);

}  // namespace linnet::transfer
