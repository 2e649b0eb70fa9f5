#include "clicks/enrich/bots.hpp"

#include <algorithm>
#include <array>

#include "base/text/text.hpp"

namespace linnet {

bool calls_itself_a_bot(std::string_view user_agent) {
  static constexpr auto signs = std::to_array<std::string_view>(
      {"bot/", "bot ", "bot;", "bot-", "bot)", "crawl", "spider", "slurp", "preview", "+http", "+mailto",
       "embedly", "iframely", "facebookexternalhit", "googleother", "google-inspectiontool", "mastodon/"});
  const std::string whole = to_lower(user_agent) + ' ';
  if (whole.starts_with("whatsapp")) return true;
  // A phone's model, which is in the first comment, may be called anything.
  const auto [comment, rest] = cut(whole, ')');
  const std::string_view agent = contains(comment, "android") ? rest : whole;
  // Cubot makes phones, and apps name the maker further on.
  return !contains(agent, "cubot") &&
         std::ranges::any_of(signs, [&](auto sign) { return contains(agent, sign); });
}

}  // namespace linnet
