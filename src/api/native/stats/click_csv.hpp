#pragma once

// Clicks and their figures as CSV files.

#include "api/native/api_call.hpp"

namespace linnet::api {

/// The header line. It starts with a byte order mark, without which Excel would not read the file as UTF-8.
std::string start_csv(const std::vector<std::string>& columns);
inline constexpr std::string_view csv_type = "text/csv; charset=utf-8";
/// Makes a browser save the response as `name`.csv.
http::Response as_csv_file(http::Response response, std::string_view name);

std::vector<std::string> click_columns();
std::vector<std::string> click_cells(const DecodedClick& click);

/// Refuses a name that is neither "series" nor a breakdown's.
Result<> check_table_name(std::string_view name);
/// One of a report's tables, by a name that was checked. Times are as the calendar's clocks show them.
std::string report_csv(const Report& report, std::string_view name, const Calendar& calendar);

}  // namespace linnet::api
