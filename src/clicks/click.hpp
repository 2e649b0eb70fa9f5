#pragma once

// A click as it is counted and stored: a visit with its address and user agent replaced by traits and a hash.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "base/system/clock.hpp"
#include "clicks/labels.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// What clicks are broken down by. The numbers are stored, so a new trait goes at the end.
enum class Trait : std::uint8_t {
  country,
  referrer,
  device,
  browser,
  system,
  source,
  variant,
  /// These two are written as city_label.hpp says.
  region,
  city,
  /// The campaign's values, as the destination was sent them.
  utm_source,
  utm_medium,
  utm_campaign,
  utm_term,
  utm_content,
  /// Only bots have it.
  bot_kind,
};

inline constexpr std::array all_traits{
    Trait::country,    Trait::referrer,     Trait::device,   Trait::browser,     Trait::system,
    Trait::source,     Trait::variant,      Trait::region,   Trait::city,        Trait::utm_source,
    Trait::utm_medium, Trait::utm_campaign, Trait::utm_term, Trait::utm_content, Trait::bot_kind};
/// The traits that people's clicks are broken down by, and that filters take.
inline constexpr auto people_traits = std::span(all_traits).first<all_traits.size() - 1>();
inline constexpr std::array campaign_traits{Trait::utm_source, Trait::utm_medium, Trait::utm_campaign,
                                            Trait::utm_term, Trait::utm_content};
/// A cell is one combination of these traits' values. Roll-ups keep cells apart for as long as hours are
/// kept, so filters can still cross them. ClickHouse stores them in this order.
inline constexpr std::array cell_traits{Trait::country,     Trait::region,     Trait::city,
                                        Trait::device,      Trait::utm_source, Trait::utm_medium,
                                        Trait::utm_campaign};

constexpr bool is_in_cell(Trait trait) { return std::ranges::count(cell_traits, trait) > 0; }

template <class T>
struct ByTrait {
  std::array<T, all_traits.size()> values{};

  T& operator[](Trait trait) { return values[static_cast<std::size_t>(trait)]; }
  constexpr const T& operator[](Trait trait) const { return values[static_cast<std::size_t>(trait)]; }
  bool operator==(const ByTrait&) const = default;
};

inline constexpr ByTrait<std::string_view> trait_names{
    {"country", "referrer", "device", "browser", "system", "source", "variant", "region", "city",
     "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot_kind"}};
inline constexpr ByTrait<std::string_view> breakdown_names{
    {"countries", "referrers", "devices", "browsers", "systems", "sources", "variants", "regions", "cities",
     "utm_sources", "utm_mediums", "utm_campaigns", "utm_terms", "utm_contents", "bots"}};

/// Whether every click has a value of the trait, so that an empty one is unknown rather than absent.
constexpr bool can_be_unknown(Trait trait) {
  return trait <= Trait::system || trait == Trait::region || trait == Trait::city;
}

/// What a row does not know about the clicks that it stands for, as a set of bits. The bits are stored.
using Gaps = std::uint8_t;

namespace gap {
/// On a viral link, further clicks were added to the row. Their visitors are in a sketch that has no traits,
/// and their own traits may have differed.
inline constexpr Gaps sampled = 1;
/// Traits were dropped under overload.
inline constexpr Gaps shed = 2;
/// The campaign's values were never recorded.
inline constexpr Gaps no_campaign = 4;
/// The row is of a roll-up. Only its `cell_traits` describe the same clicks.
inline constexpr Gaps rolled_up = 8;
/// The row is of a roll-up without cells. No two of its traits describe the same clicks.
inline constexpr Gaps no_cells = 16;

inline constexpr Gaps all = 31;
/// Those of every roll-up that was made before there were cells.
inline constexpr Gaps of_early_roll_up = no_campaign | rolled_up | no_cells;

/// Those of a raw click that was stored before gaps were. Only a shed click lacked a browser.
constexpr Gaps of_early_click(std::uint64_t weight, bool has_browser) {
  if (weight == 0) return no_campaign | sampled;
  if (!has_browser) return no_campaign | shed;
  return weight > 1 ? no_campaign | sampled : no_campaign;
}
}  // namespace gap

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
  Gaps gaps = 0;

  bool operator==(const BasicClick&) const = default;
};

using Click = BasicClick<Label>;
/// A click whose traits are texts, and so need no Labels to be read.
using DecodedClick = BasicClick<std::string>;

inline DecodedClick decode_click(const Click& click, const Labels& labels) {
  DecodedClick decoded{click.link, click.at, click.weight, click.visitor, click.is_bot};
  for (const Trait trait : all_traits) decoded.traits[trait] = labels.text(click.traits[trait]);
  decoded.gaps = click.gaps;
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
