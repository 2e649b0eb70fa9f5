#include "links/fields/link_details.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text/unicode.hpp"

namespace linnet {

std::string normalise_tag(std::string_view tag) { return to_nfc(trim(tag)); }

std::string tag_key(std::string_view tag) { return fold_case(trim(tag)); }

const LinkField& LinkDetails::field_at(const void* place) const {
  for (const LinkField* const field : link_fields()) {
    if (field->place_in(values_) == place) return *field;
  }
  throw std::logic_error("That member of a link is not in the table of fields.");
}

Result<CheckedDetails> CheckedDetails::check(LinkDetails&& details, const FieldRules& rules) {
  for (const LinkField* const field : link_fields()) {
    if (details.given_[field->tag]) {
      TRY(field->check(details.values_, rules));
    } else if (details.cleared_[field->tag]) {
      field->copy(rules.cleared, details.values_);
    }
  }
  return CheckedDetails(std::move(details));
}

Result<> CheckedDetails::apply_to(Link& link) const {
  for (const LinkField* const field : link_fields()) {
    if (details_.has_or_clears(*field)) field->copy(details_.values_, link);
  }
  const LinkOptions& options = link.options;
  link.set_clicks_spent(link.clicks_spent);

  if (options.starts_at >= link.lifecycle.expires_at)
    return invalid(R"("starts_at" must be before "expires_at", or the link would never work.)");
  if (!options.split.empty() && std::ranges::none_of(options.split, &Variant::weight))
    return invalid("At least one entry of \"split\" must have a weight above 0.");
  if ((!options.rules.empty() || !options.split.empty()) && options.encode().size() > LinkOptions::max_bytes)
    return make_error(ErrorCode::too_large,
                      "The rules and the split take over {} bytes, with \"expired_url\".",
                      LinkOptions::max_bytes);
  return Done{};
}

}  // namespace linnet
