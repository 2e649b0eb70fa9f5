#include "usecases/links/search_words.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "usecases/links/short_urls.hpp"

namespace linnet {
namespace {

Result<std::vector<std::string>> words_in(std::string_view text) {
  constexpr std::size_t most_bytes = 20'000;
  constexpr std::size_t most_words = 16;
  if (text.size() > most_bytes)
    return invalid("The search takes {} bytes, and the most is {}.", text.size(), most_bytes);
  std::u32string points = code_points(text);
  std::ranges::replace_if(points, [](char32_t c) { return c == 0 || is_white_space(c); }, U' ');
  const std::string spaced = to_utf8(points);
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  if (words.size() > most_words)
    return invalid("The search has {} words, and the most is {}.", words.size(), most_words);
  return words;
}

std::vector<std::string> spellings_to_find(const std::string& word) {
  // A word of nothing but accents would otherwise be found everywhere.
  const std::string folded = fold_for_search(word);
  std::vector<std::string> spellings{folded.empty() ? word : folded};
  // A browser's address bar gives some of a URL with escapes, and some without.
  const std::string decoded = percent_decode(word);
  if (decoded != word && is_utf8(decoded) && !has_control_character(decoded) &&
      !fold_for_search(decoded).empty())
    spellings.push_back(fold_for_search(decoded));
  return spellings;
}

}  // namespace

void keep_only(LinkFilter& filter, std::vector<LinkId> ids) {
  if (const auto& earlier = filter.among)
    std::erase_if(ids, [&](LinkId id) { return std::ranges::count(*earlier, id) == 0; });
  filter.among = std::move(ids);
}

Future<Result<>> add_search(LinkFilter& filter, std::string_view text, const CallContext& call,
                            LinkReader& store) {
  CO_TRY_ASSIGN(const std::vector<std::string> words, words_in(text));
  for (const std::string& word : words) {
    const std::optional<OwnUrl> url = read_own_url(call, word);
    SearchWord sought{spellings_to_find(word)};
    if (url && url->path.empty()) {
      sought.domain = url->domain;
    } else if (url) {
      const auto finding = link_behind(store, *url);
      CO_TRY_ASSIGN(const std::optional<Link> link, co_await finding);
      if (link && call.reaches(link->ref())) {
        keep_only(filter, {link->id});
        continue;
      }
    }
    filter.words.push_back(std::move(sought));
  }
  co_return Done{};
}

}  // namespace linnet
