#include "clicks/stats/click_filter.hpp"

#include <fmt/ranges.h>

#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// The value as clicks have it.
Result<std::string> label_for(Trait trait, std::string_view shown) {
  constexpr auto devices =
      std::to_array<std::string_view>({"desktop", "mobile", "tablet", "tv", "console", "bot", "preview"});
  if (shown == other_values)
    return invalid("\"{}\" cannot be {}, which is the sum of many values.", trait_names[trait], other_values);
  if (can_be_unknown(trait) && equals_ignoring_case(shown, "unknown")) return "";
  std::string label(shown);
  if (trait == Trait::country) {
    if (shown.size() != 2 || !std::ranges::all_of(shown, is_letter))
      return invalid("The country {} is not a code of two letters, such as DE.", quote(shown));
    for (char& c : label) c = static_cast<char>(to_lower(c) - 'a' + 'A');
    if (label == "UK") return invalid("The code of the United Kingdom is GB.");
  }
  if (trait == Trait::referrer && contains(shown, '/'))
    return invalid("The referrer {} is not a host. Give it as in news.example, with no scheme or path.",
                   quote(shown));
  if (trait == Trait::device || trait == Trait::referrer) label = to_lower(shown);
  if (trait == Trait::device && std::ranges::count(devices, label) == 0)
    return invalid("The device {} is none of {} and unknown.", quote(shown), fmt::join(devices, ", "));
  return label;
}

}  // namespace

Result<> ClickFilter::add(Trait trait, std::string_view shown) {
  if (shown.empty()) return Done{};
  if (++count_ > most_values) return invalid("The filters can have {} values in all.", most_values);
  TRY_ASSIGN(std::string label, label_for(trait, shown));
  if (std::ranges::count(traits_, trait) == 0) traits_.push_back(trait);
  // A place's bare name stands for every place of that name.
  if ((trait == Trait::region || trait == Trait::city) && !label.empty())
    prefixes_[trait].push_back(label + ", ");
  if (trait == Trait::city && !label.empty()) {
    prefixes_[trait].push_back(label + '@');
  } else {
    labels_[trait].push_back(std::move(label));
  }
  return Done{};
}

bool ClickFilter::admits(Trait trait, std::string_view label) const {
  return std::ranges::find(labels_[trait], label) != labels_[trait].end() ||
         std::ranges::any_of(prefixes_[trait],
                             [&](std::string_view start) { return label.starts_with(start); });
}

bool ClickFilter::admits(const ByTrait<Label>& traits, const Labels& labels) const {
  return std::ranges::all_of(traits_, [&](Trait trait) { return admits(trait, labels.text(traits[trait])); });
}

Gaps ClickFilter::blocking_gaps() const {
  Gaps gaps = 0;
  for (const Trait trait : traits_) {
    gaps |= gap::no_cells;
    if (!is_in_cell(trait)) gaps |= gap::rolled_up;
    if (std::ranges::count(campaign_traits, trait) > 0) gaps |= gap::no_campaign;
  }
  return gaps;
}

Error ClickFilter::refusal(Instant answerable_from) const {
  std::vector<std::string_view> names(traits_.size());
  std::ranges::transform(traits_, names.begin(), [](Trait trait) { return trait_names[trait]; });
  Error error =
      make_error(ErrorCode::not_answerable,
                 "The older of these clicks are not stored in enough detail to be filtered by {}. That can "
                 "be answered from {} on.",
                 fmt::join(names, " and "), format_rfc3339(answerable_from));
  error.answerable_from = answerable_from;
  return error;
}

}  // namespace linnet
