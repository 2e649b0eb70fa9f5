#include "safety/checks/reputation.hpp"

#include <libpsl.h>

#include <fmt/format.h>
#include <algorithm>
#include <memory>

#include "base/text/text.hpp"
#include "embedded/brands_txt.hpp"
#include "embedded/shorteners_txt.hpp"

namespace linnet {
namespace {

/// The list has a line end before and after each of its words.
bool has_line(std::string_view list, std::string_view word) {
  return contains(list, fmt::format("\n{}\n", word));
}

}  // namespace

std::string registrable_domain(std::string_view host) {
  static const std::unique_ptr<psl_ctx_t, decltype(&psl_free)> suffixes(psl_latest(nullptr), psl_free);
  const std::string name(host);
  const char* const domain = psl_registrable_domain(suffixes.get(), name.c_str());
  return domain == nullptr ? name : domain;
}

bool is_shortener(std::string_view host) {
  return !host.empty() &&
         has_line(embedded::shorteners_txt, host.starts_with("www.") ? host.substr(4) : host);
}

bool is_listed_brand(std::string_view alias) {
  // Shorter brand names are mostly plain words as well.
  constexpr std::size_t shortest = 4;
  // "brand.com" would pass for the brand too.
  std::string name = to_lower(alias.substr(0, alias.find_first_of("/.~")));
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  return name.size() >= shortest && has_line(embedded::brands_txt, name);
}

}  // namespace linnet
