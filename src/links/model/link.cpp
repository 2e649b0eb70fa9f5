#include "links/model/link.hpp"

#include <algorithm>
#include <array>

#include "links/fields/field_table.hpp"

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

std::vector<std::string> Link::destinations() const {
  std::vector<std::string> all;
  for (const LinkField* const field : link_fields()) field->add_destinations(*this, all);
  std::erase(all, "");
  return all;
}

LinkStatus shown_status(const Link& link, Instant now, const BlockTest& is_blocked) {
  return !link.lifecycle.is_deleted && is_blocked && is_blocked(link) ? LinkStatus::banned
                                                                      : link.status_at(now);
}

std::optional<RedirectType> to_redirect_type(std::int64_t status) {
  if (status != 301 && status != 302 && status != 307 && status != 308) return std::nullopt;
  return static_cast<RedirectType>(status);
}

}  // namespace linnet
