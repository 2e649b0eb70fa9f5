#include "base/json/json_fields.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

Result<> require_known_fields(const Json& object, const std::vector<std::string_view>& known) {
  if (object.object() == nullptr) return invalid("Each item must be a JSON object.");
  for (const JsonMember& member : *object.object()) {
    if (std::ranges::find(known, member.name) != known.end()) continue;
    return invalid("This call has no field {}.{}", quote(member.name), suggest_nearest(member.name, known));
  }
  return Done{};
}

}  // namespace linnet
