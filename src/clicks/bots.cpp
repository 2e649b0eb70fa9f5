#include "clicks/bots.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace linnet {

bool is_bot(std::string_view user_agent) {
  static constexpr std::array<std::string_view, 12> signs{
      "bot/",      "bot ",  "bot;",  "bot-",   "crawl", "spider", "preview", "facebookexternalhit",
      "whatsapp/", "+http", "slurp", "embedly"};
  const std::string agent = to_lower(user_agent) + ' ';
  // Cubot makes phones.
  return !contains(agent, "cubot") &&
         std::ranges::any_of(signs, [&](auto sign) { return contains(agent, sign); });
}

}  // namespace linnet
