#include "links/model/link.hpp"

#include <algorithm>
#include <array>

namespace linnet {
namespace {

constexpr auto status_names = std::to_array<std::string_view>(
    {"active", "disabled", "expired", "quarantined", "banned", "deleted", "scheduled", "exhausted"});

}  // namespace

std::string_view name_of(LinkStatus status) { return status_names.at(static_cast<std::size_t>(status)); }

std::optional<LinkStatus> parse_status(std::string_view name) {
  const auto* const found = std::ranges::find(status_names, name);
  if (found == status_names.end()) return std::nullopt;
  return static_cast<LinkStatus>(found - status_names.begin());
}

std::optional<RedirectType> to_redirect_type(std::int64_t status) {
  if (status != 301 && status != 302 && status != 307 && status != 308) return std::nullopt;
  return static_cast<RedirectType>(status);
}

}  // namespace linnet
