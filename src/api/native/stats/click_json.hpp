#pragma once

// Clicks and their figures, as the API shows them.

#include "base/json/json_writer.hpp"

namespace linnet::api {

/// Each writes members into an object that is open.
void write_period(JsonWriter& out, const Period& period);
void write_report(JsonWriter& out, const Report& report);
void write_click(JsonWriter& out, const DecodedClick& click);

std::string click_csv_header();
std::string click_csv_line(const DecodedClick& click);

}  // namespace linnet::api
