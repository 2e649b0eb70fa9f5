#include "api/visitor/notice.hpp"

#include <map>

#include "api/app/bundle.hpp"
#include "api/responses.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/unicode.hpp"
#include "embedded/advisory_html.hpp"
#include "embedded/button_form_html.hpp"
#include "embedded/challenge_field_html.hpp"
#include "embedded/icon_svg.hpp"
#include "embedded/join_form_html.hpp"
#include "embedded/notice_html.hpp"
#include "embedded/password_form_html.hpp"
#include "embedded/report_form_html.hpp"
#include "http/request.hpp"

namespace linnet::api {
namespace {

/// In thousandths. Wildcards do not count: a browser and curl both send one, and both get a page.
int quality_of(std::string_view type, std::string_view accept) {
  for (const std::string_view range : split(accept, ',')) {
    const auto [name, options] = cut(range, ';');
    if (equals_ignoring_case(trim(name), type)) return quality_in(options);
  }
  return 0;
}

/// One pass, so that a value which looks like a slot stays as it is.
std::string fill(std::string_view page, const std::map<std::string_view, std::string>& html_by_slot) {
  std::string html;
  for (std::size_t start = page.find("{{"); start != std::string_view::npos; start = page.find("{{")) {
    const std::size_t end = page.find("}}", start);
    html += page.substr(0, start);
    html += html_by_slot.at(page.substr(start + 2, end - start - 2));
    page.remove_prefix(end + 2);
  }
  return html += page;
}

}  // namespace

http::Response notice_response(const Notice& notice, const http::RequestHead& head) {
  const std::string_view accept = head.field("Accept");
  if (notice.error && quality_of("application/json", accept) > quality_of("text/html", accept)) {
    return error_response(
        {*notice.error, fmt::format("{}. {}", notice.title, notice.message), notice.retry_after});
  }
  const int status = notice.error ? status_of(*notice.error) : 200;
  http::Response response(
      status, "text/html; charset=utf-8",
      fill(embedded::notice_html,
           {{"icon", std::string(embedded::icon_svg)},
            {"title", escape_html(notice.title)},
            {"message", escape_html(notice.message)},
            {"role", notice.is_alert ? R"( role="alert")" : ""},
            {"detail", escape_html(notice.detail)},
            {"controls", notice.controls},
            {"footer", notice.error ? fmt::format("Error {} · Linnet", status) : "Linnet"}}));
  response.add_field("Cache-Control", http::never_cached);
  response.add_field(
      "Content-Security-Policy",
      "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'" +
          (notice.script_nonce.empty() ? "" : fmt::format("; script-src 'nonce-{}'", notice.script_nonce)));
  response.add_field("Referrer-Policy", "no-referrer");
  if (notice.error) add_error_fields(response, *notice.error, notice.retry_after);
  return response;
}

std::string password_form(std::string_view referrer, std::string challenge) {
  return fill(embedded::password_form_html, {{"referrer", escape_html(printable(referrer))},
                                             {"nonce", random_token()},
                                             {"challenge", std::move(challenge)}});
}

std::string button_form(std::string_view referrer) {
  return fill(embedded::button_form_html,
              {{"referrer", escape_html(printable(referrer))}, {"nonce", random_token()}});
}

std::string challenge_field(std::string_view challenge, std::string_view script_nonce) {
  return fill(embedded::challenge_field_html,
              {{"challenge", escape_html(challenge)},
               {"script_nonce", escape_html(script_nonce)},
               {"script", std::string(bundled_file("password-form.js")->plain)}});
}

std::string advisory(std::string_view url) {
  return fill(embedded::advisory_html, {{"url", escape_html(url)}});
}

std::string join_form(std::string_view email) {
  return fill(embedded::join_form_html, {{"email", escape_html(email)}});
}

std::string report_form(std::string_view short_url, std::string_view reason) {
  return fill(embedded::report_form_html,
              {{"short_url", escape_html(printable(short_url))}, {"reason", escape_html(printable(reason))}});
}

std::string report_link(std::string_view url) {
  return fmt::format(R"( <a class="quiet" href="{}">Report this link</a>)", escape_html(url));
}

std::string onward_link(std::string_view path, std::string_view label) {
  return fmt::format(R"(<a href="{}">{}</a>)", escape_html(path), escape_html(label));
}

std::string form_field(std::string_view body, std::string_view name) {
  for (http::Parameter& field : http::parse_query(body)) {
    if (field.name == name) return std::move(field.value);
  }
  return "";
}

http::Response icon_response() {
  http::Response response(200, "image/svg+xml", std::string(embedded::icon_svg));
  response.add_field("Cache-Control", "public, max-age=86400");
  return response;
}

}  // namespace linnet::api
