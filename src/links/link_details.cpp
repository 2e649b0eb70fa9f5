#include "links/link_details.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace linnet {
namespace {

constexpr std::size_t max_title_length = 1024;
constexpr std::size_t max_tag_length = 64;
constexpr std::size_t max_tags = 32;
constexpr std::size_t max_metadata_bytes = 8192;

Result<> check_line(std::string_view what, std::string_view text, std::size_t max_length) {
  if (const std::size_t length = code_points(text).size(); length > max_length) {
    return invalid("{} has {} characters, and the most is {}.", what, length, max_length);
  }
  if (has_control_character(text)) {
    return invalid("{} has a control character, such as a line break or a tab. Remove it.", what);
  }
  return Done{};
}

Result<std::vector<std::string>> check_tags(const std::vector<std::string>& given) {
  std::vector<std::string> tags;
  for (const std::string& spelling : given) {
    std::string tag = normalise_tag(spelling);
    if (tag.empty()) return invalid("A tag is empty. Remove it from \"tags\".");
    if (const auto fits = check_line("A tag", tag, max_tag_length); !fits) return fits.error();
    if (std::ranges::find(tags, tag) == tags.end()) tags.push_back(std::move(tag));
    if (tags.size() > max_tags) return invalid("A link can have at most {} tags.", max_tags);
  }
  return tags;
}

}  // namespace

std::string normalise_tag(std::string_view tag) { return to_nfc(trim(tag)); }

Result<CheckedDetails> CheckedDetails::check(LinkDetails details, const TargetPolicy& policy,
                                             std::span<const WebUrl> own_bases) {
  std::optional<TargetUrl> target;
  if (details.target) {
    auto checked = TargetUrl::check(*details.target, policy, own_bases);
    if (!checked) return checked.error();
    target = std::move(*checked);
  }
  if (details.title) {
    if (const auto fits = check_line("The title", *details.title, max_title_length); !fits)
      return fits.error();
  }
  if (details.tags) {
    auto tags = check_tags(*details.tags);
    if (!tags) return tags.error();
    details.tags = std::move(*tags);
  }
  if (details.metadata && details.metadata->size() > max_metadata_bytes) {
    return make_error(ErrorCode::too_large, "The metadata takes {} bytes, and the most is {}.",
                      details.metadata->size(), max_metadata_bytes);
  }
  return CheckedDetails(std::move(details), std::move(target));
}

void CheckedDetails::apply_to(Link& link) const {
  if (target_) link.target = *target_;
  if (details_.title) link.title = *details_.title;
  if (details_.tags) link.tags = *details_.tags;
  if (details_.metadata) link.metadata = *details_.metadata;
  if (details_.expires_at) link.lifecycle.expires_at = *details_.expires_at;
  if (details_.redirect_type) link.redirect_type = *details_.redirect_type;
}

}  // namespace linnet
