#pragma once

#include "clicks/click.hpp"
#include "links/model/link.hpp"

namespace linnet::transfer {

enum class ExportFormat : std::uint8_t { csv, json_lines };

struct ExportedLink {
  const Link& link;
  std::string_view host;
  std::string short_url;
  ClickTotals totals;
};

/// What comes before the first link.
std::string export_header(ExportFormat format);
/// One line, which an import reads back as the same link, but for its password.
std::string export_line(ExportFormat format, const ExportedLink& exported);

}  // namespace linnet::transfer
