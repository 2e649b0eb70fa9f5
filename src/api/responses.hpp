#pragma once

#include <string>
#include <string_view>

#include "base/json/json_writer.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "http/response.hpp"

namespace linnet::api {

int status_of(ErrorCode code);

/// {"error": "CODE", "message": "…"}
void write_error(JsonWriter& out, const Error& error);

/// The same, into an object that is open.
JsonWriter& write_error_members(JsonWriter& out, const Error& error);

http::Response no_content();

http::Response uncached_redirect(int status, std::string_view location);
inline http::Response see_other(std::string_view location) { return uncached_redirect(303, location); }

/// Never cached.
http::Response json_response(int status, std::string json);
http::Response error_response(const Error& error);
/// For an error whose status HTTP names more exactly than its code does.
http::Response error_response(const Error& error, int status);

/// Adds the fields that HTTP asks of an error with this code.
void add_error_fields(http::Response& response, ErrorCode code, Seconds retry_after);

}  // namespace linnet::api
