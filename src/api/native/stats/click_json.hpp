#pragma once

// Clicks and their figures, as the API shows them.

#include "api/native/api_call.hpp"
#include "base/json/json_writer.hpp"

namespace linnet::api {

/// A label as a caller sees it. Empty where a click simply has no such value, as most have no source.
std::string_view shown(Trait trait, std::string_view label);
/// A breakdown as a caller sees it. It lists only clicks that have a value.
std::vector<Share<std::string>> shown_breakdown(const Stats& stats, Trait trait);

/// Each writes members into an object that is open.
void write_period(JsonWriter& out, const Period& period);
void write_report(JsonWriter& out, const Report& report, Interval interval, const ReadStats& stats,
                  Instant now);
void write_click(JsonWriter& out, const DecodedClick& click);

}  // namespace linnet::api
