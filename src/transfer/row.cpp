#include "transfer/row.hpp"

#include <algorithm>

namespace linnet::transfer {

const std::vector<std::string_view>& field_names() {
  static const std::vector<std::string_view> all = [] {
    std::vector<std::string_view> names{
        "long_url",     "short_code", "short_url",   "more_urls",    "domain",        "title",
        "tags",         "created_at", "starts_at",   "expires_at",   "status",        "clicks",
        "bot_clicks",   "max_clicks", "clicks_left", "has_password", "redirect_type", "forward_query",
        "forward_path", "metadata",   "rules",       "split"};
    for (const LinkField* const field : link_fields()) {
      if (!field->is_private && std::ranges::count(names, field->name) == 0) names.push_back(field->name);
    }
    return names;
  }();
  return all;
}

const LinkField* further_field(Field field) {
  if (field <= Field::split) return nullptr;
  return *std::ranges::find(link_fields(), name_of(field), &LinkField::name);
}

}  // namespace linnet::transfer
