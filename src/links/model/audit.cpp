#include "links/model/audit.hpp"

#include <algorithm>

#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"

namespace linnet {
namespace {

/// The members of `record` that `other` does not have alike.
std::string differences(const Json& record, const Json& other, const std::vector<std::string_view>& hidden) {
  if (record.object() == nullptr) return "";
  JsonWriter out;
  out.begin_object();
  for (const auto& [name, value] : *record.object()) {
    const std::string text = value.text();
    if (text == other[name].text()) continue;
    const bool is_hidden = !value.is_null() && std::ranges::find(hidden, name) != hidden.end();
    out.name(name).raw(is_hidden ? "\"(hidden)\"" : text);
  }
  return out.end_object().take();
}

}  // namespace

void AuditEntry::set_changes(std::string_view old_record, std::string_view new_record,
                             const std::vector<std::string_view>& hidden) {
  const Json old_json = Json::parse(old_record, 2 * Json::max_depth).value_or(Json());
  const Json new_json = Json::parse(new_record, 2 * Json::max_depth).value_or(Json());
  before = differences(old_json, new_json, hidden);
  after = differences(new_json, old_json, hidden);
}

}  // namespace linnet
