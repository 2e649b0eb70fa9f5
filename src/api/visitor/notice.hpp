#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "http/request_head.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// What a visitor is told in place of a redirect. Its texts are plain.
struct Notice {
  /// Absent if nothing went wrong, and the status is 200.
  std::optional<ErrorCode> error;
  std::string_view title;
  std::string_view message;
  /// Shown in a box, and never as a link.
  std::string_view detail;
  /// One of the pieces of HTML below.
  std::string controls;
  Seconds retry_after{};
  /// What a script in the controls must have. With none, no script runs.
  std::string script_nonce;
  /// The message says what was wrong with the form that was just sent.
  bool is_alert = false;
};

inline constexpr std::size_t max_form_bytes = 8192;

/// Each posts to the page's own address. `referrer` comes back in a field of that name, and a new random text
/// as "nonce". `challenge` is a `challenge_field`, or empty.
std::string password_form(std::string_view referrer, std::string challenge);
std::string button_form(std::string_view referrer);
std::string join_form(std::string_view email);
/// The texts are what its fields start with.
std::string report_form(std::string_view short_url, std::string_view reason);
/// Has the browser solve a challenge, which is JSON, and send the solution as "altcha".
std::string challenge_field(std::string_view challenge, std::string_view script_nonce);
/// The credit that a warning by Google's verdict must give.
std::string advisory(std::string_view url);
std::string report_link(std::string_view url);
std::string onward_link(std::string_view path, std::string_view label = "Continue");

/// What a form sent under a name. It may be any bytes.
std::string form_field(std::string_view body, std::string_view name);

/// A page, or for an error JSON if the request's Accept prefers it. Never cached.
http::Response notice_response(const Notice& notice, const http::RequestHead& head);

http::Response icon_response();

}  // namespace linnet::api
