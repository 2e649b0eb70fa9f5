#include "links/codes/reserved_codes.hpp"

#include <unicode/uloc.h>

#include <algorithm>
#include <array>
#include <string>
#include <unordered_set>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "embedded/reserved_words_txt.hpp"

namespace linnet {
namespace {

constexpr std::array<std::string_view, 5> route_folders{"api", "app", "rest", "v1", ".well-known"};
constexpr std::array<std::string_view, 7> route_files{"shorten", "yourls-api.php", "healthz",    "readyz",
                                                      "metrics", "robots.txt",     "favicon.ico"};

std::unordered_set<std::string> load_reserved_words() {
  // "uk" and "eu" are used as country codes, though ISO 3166 only sets them aside.
  std::unordered_set<std::string> words{"uk", "eu"};
  for (const std::string_view line : split(embedded::reserved_words_txt, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    for (const std::string_view word : split(line, ' ')) words.emplace(word);
  }
  for (const char* const* country = uloc_getISOCountries(); *country != nullptr; ++country) {
    words.insert(to_lower(*country));
  }
  return words;
}

}  // namespace

bool is_route(std::string_view path) {
  return std::ranges::find(route_folders, cut(path, '/').before) != route_folders.end() ||
         std::ranges::find(route_files, path) != route_files.end();
}

bool is_route_everywhere(std::string_view path) {
  return path == "robots.txt" || path == "favicon.ico" || cut(path, '/').before == ".well-known";
}

bool is_reserved_word(std::string_view code) {
  static const std::unordered_set<std::string> words = load_reserved_words();
  const std::string folded = fold_case(cut(code, '/').before);
  return words.contains(folded) || is_route(folded);
}

}  // namespace linnet
