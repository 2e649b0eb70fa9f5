#pragma once

// A click as it is counted and stored: a visit with its address and user agent replaced by traits and a hash.

#include <array>
#include <cstdint>
#include <string>

#include "base/system/clock.hpp"
#include "clicks/labels.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// What clicks are broken down by. The numbers are stored, so a new trait goes at the end.
enum class Trait : std::uint8_t { country, referrer, device, browser, system, source, variant };

inline constexpr std::array all_traits{Trait::country, Trait::referrer, Trait::device, Trait::browser,
                                       Trait::system,  Trait::source,   Trait::variant};

template <class T>
struct ByTrait {
  std::array<T, all_traits.size()> values{};

  T& operator[](Trait trait) { return values[static_cast<std::size_t>(trait)]; }
  constexpr const T& operator[](Trait trait) const { return values[static_cast<std::size_t>(trait)]; }
  bool operator==(const ByTrait&) const = default;
};

inline constexpr ByTrait<std::string_view> trait_names{
    {"country", "referrer", "device", "browser", "system", "source", "variant"}};

/// The keyed hash of an address and a user agent. The key changes each UTC day. Zero means no visitor, as for
/// a bot.
enum class Visitor : std::uint32_t {};

/// One visit, or `weight` of them. A trait is empty where it is not known.
template <class Text>
struct BasicClick {
  LinkRef link;
  Instant at;
  std::uint64_t weight = 1;
  Visitor visitor{};
  bool is_bot = false;
  ByTrait<Text> traits;

  bool operator==(const BasicClick&) const = default;
};

using Click = BasicClick<Label>;
/// A click whose traits are texts, and so need no Labels to be read.
using DecodedClick = BasicClick<std::string>;

inline DecodedClick decode_click(const Click& click, const Labels& labels) {
  DecodedClick decoded{click.link, click.at, click.weight, click.visitor, click.is_bot};
  for (const Trait trait : all_traits) decoded.traits[trait] = labels.text(click.traits[trait]);
  return decoded;
}

struct ClickTotals {
  std::uint64_t clicks = 0;
  std::uint64_t bot_clicks = 0;

  void add(const Click& click) { (click.is_bot ? bot_clicks : clicks) += click.weight; }
  void add(const ClickTotals& more) {
    clicks += more.clicks;
    bot_clicks += more.bot_clicks;
  }
  bool operator==(const ClickTotals&) const = default;
};

}  // namespace linnet
