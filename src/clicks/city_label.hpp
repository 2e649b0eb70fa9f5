#pragma once

// How places are written as traits. A region is "Bavaria, DE". A city is "Munich, Bavaria, DE@48.1,11.6": its
// name, and then its position, which may be empty. The position travels with the name so that a map needs no
// database. Any thread may call.

#include <string>
#include <string_view>

namespace linnet {

inline std::string city_label(std::string_view name, std::string_view position) {
  return name.empty() ? "" : std::string(name).append("@").append(position);
}

constexpr std::string_view city_name_in(std::string_view label) { return label.substr(0, label.rfind('@')); }

/// The latitude, a comma and the longitude.
constexpr std::string_view position_in(std::string_view label) {
  const std::size_t mark = label.rfind('@');
  return mark == std::string_view::npos ? std::string_view() : label.substr(mark + 1);
}

}  // namespace linnet
