#include "links/model/rules.hpp"

#include <unicode/uloc.h>

#include <array>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

struct System {
  /// Its usual name, and uap-core's if that differs.
  std::string_view names;
  std::array<std::string_view, 3> signs;
};

/// The first whose sign a user agent has. uap-core's rules know more systems, but take too long for a
/// redirect.
constexpr auto systems_by_sign = std::to_array<System>({{"Android", {"Android"}},
                                                        {"Windows", {"Windows"}},
                                                        {"iOS", {"iPhone", "iPad", "iPod"}},
                                                        {"macOS,Mac OS X", {"Macintosh"}},
                                                        {"ChromeOS,Chrome OS", {"CrOS"}},
                                                        {"Linux", {"Linux"}}});

template <class Holds>
bool any_item(std::string_view list, const Holds& holds) {
  for (; !list.empty(); list = cut(list, ',').after) {
    if (holds(cut(list, ',').before)) return true;
  }
  return false;
}

bool is_country(std::string_view code) {
  for (const char* const* country = uloc_getISOCountries(); *country != nullptr; ++country) {
    if (equals_ignoring_case(code, *country)) return true;
  }
  // Kosovo has no ISO code, and this is the one that is used for it.
  return equals_ignoring_case(code, "XK");
}

bool is_device(std::string_view name) { return lists("desktop,mobile,tablet,tv,console", name); }

bool is_system(std::string_view name) {
  return std::ranges::any_of(systems_by_sign,
                             [&](const System& system) { return lists(system.names, name); });
}

bool is_language(std::string_view tag) {
  const std::vector<std::string_view> parts = split(tag, '-');
  return !tag.empty() && parts.front().size() >= 2 && parts.front().size() <= 3 &&
         std::ranges::all_of(
             parts, [](auto part) { return !part.empty() && std::ranges::all_of(part, is_alphanumeric); });
}

Result<> check_list(std::string_view list, bool (*is_valid)(std::string_view), std::string_view expected) {
  if (list.empty()) return Done{};
  for (const std::string_view item : split(list, ',')) {
    if (!is_valid(item)) return invalid("{} is not {}.", quote(item), expected);
  }
  return Done{};
}

std::string_view preferred_language(std::string_view accept_language) {
  std::string_view best;
  int best_quality = 0;
  any_item(accept_language, [&](std::string_view range) {
    const auto [tag, options] = cut(range, ';');
    if (const int quality = quality_in(options); quality > best_quality) {
      best = trim(tag);
      best_quality = quality;
    }
    return best_quality == 1000;
  });
  return best;
}

}  // namespace

Result<> check_conditions(const Rule& rule) {
  if (rule == Rule{.target = rule.target})
    return invalid("It has no condition, so it would always win. Use \"long_url\".");
  if (rule.from >= rule.until) return invalid(R"("from" must be before "until".)");
  for (const Result<>& checked :
       {check_list(rule.countries, is_country, "an ISO 3166-1 country code, such as GB"),
        check_list(rule.devices, is_device, "one of desktop, mobile, tablet, tv and console"),
        check_list(rule.systems, is_system, "one of Android, iOS, Windows, macOS, ChromeOS and Linux"),
        check_list(rule.languages, is_language, "a language tag, such as es or pt-BR")}) {
    if (!checked) return checked;
  }
  return Done{};
}

std::string_view device_of(std::string_view user_agent) {
  const auto has = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(user_agent, sign); });
  };
  if (has({"PlayStation", "PLAYSTATION", "Xbox", "Nintendo"})) return "console";
  if (has({"SmartTV", "SMART-TV", "Smart TV", "Android TV", "GoogleTV", "AppleTV", "HbbTV", "BRAVIA", "CrKey",
           "Roku", "Web0S", "; AFT"})) {
    return "tv";
  }
  if (has({"iPad", "Tablet;", "Kindle", "Silk/", "PlayBook"})) return "tablet";
  if (has({"Mobi", "iPhone", "iPod", "Windows Phone", "BlackBerry", "Opera Mini", "MIDP"})) return "mobile";
  // An Android browser says "Mobile" on a phone, and nothing on a tablet. Apps say nothing on either.
  if (has({"Android"})) return user_agent.starts_with("Mozilla/") ? "tablet" : "mobile";
  return has({"Windows", "Macintosh", "X11", "CrOS"}) ? "desktop" : "";
}

bool lists(std::string_view list, std::string_view item) {
  return any_item(list, [&](std::string_view one) { return equals_ignoring_case(one, item); });
}

bool lists_system(std::string_view systems, std::string_view user_agent) {
  for (const auto& [names, signs] : systems_by_sign) {
    if (std::ranges::any_of(
            signs, [&](std::string_view sign) { return !sign.empty() && contains(user_agent, sign); }))
      return any_item(names, [&](std::string_view name) { return lists(systems, name); });
  }
  return false;
}

bool lists_language(std::string_view languages, std::string_view accept_language) {
  const std::string_view preferred = preferred_language(accept_language);
  return any_item(languages, [&](std::string_view tag) {
    return equals_ignoring_case(preferred.substr(0, tag.size()), tag) &&
           (preferred.size() == tag.size() || preferred[tag.size()] == '-');
  });
}

}  // namespace linnet
