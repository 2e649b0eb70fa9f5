#include "api/app/app_files.hpp"

#include "api/app/bundle.hpp"
#include "api/responses.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

constexpr std::string_view content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src "
    "'self'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'";

std::string_view type_of(std::string_view path) {
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".json")) return "application/json";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return path.ends_with(".yaml") ? "application/yaml" : "text/plain; charset=utf-8";
}

bool accepts(const http::RequestHead& head, std::string_view coding) {
  return std::ranges::any_of(split(head.field("Accept-Encoding"), ','), [&](std::string_view item) {
    const auto [name, quality] = cut(item, ';');
    return equals_ignoring_case(trim(name), coding) && quality_in(quality) > 0;
  });
}

http::Response page_response(std::string_view base_path) {
  constexpr std::string_view usual_base = R"(<base href="/)";
  std::string page(bundled_file("index.html")->plain);
  page.replace(page.find(usual_base) + usual_base.size() - 1, 1, escape_html(base_path));
  http::Response response(200, "text/html; charset=utf-8", std::move(page));
  response.add_field("Referrer-Policy", "no-referrer");
  return response;
}

http::Response file_response(const BundledFile& file, const http::RequestHead& head) {
  const bool is_brotli = accepts(head, "br");
  const bool is_packed = is_brotli || accepts(head, "gzip");
  const std::string_view packed = is_brotli ? file.brotli : file.gzip;
  http::Response response(200, type_of(file.path), std::string(is_packed ? packed : file.plain));
  if (is_packed) response.add_field("Content-Encoding", is_brotli ? "br" : "gzip");
  response.add_field("Vary", "Accept-Encoding");
  // An asset's name has a hash of its content.
  response.add_field("Cache-Control",
                     file.path.starts_with("assets/") ? "public, max-age=31536000, immutable" : "no-cache");
  return response;
}

}  // namespace

http::Response app_response(std::string_view path, std::string_view base_path,
                            const http::RequestHead& head) {
  const BundledFile* const file = path == "index.html" ? nullptr : bundled_file(path);
  if (file == nullptr && path.starts_with("assets/"))
    return error_response(make_error(
        ErrorCode::not_found, "This version of the app has no file {}. Load the page again.", quote(path)));
  http::Response response = file == nullptr ? page_response(base_path) : file_response(*file, head);
  response.add_field("Content-Security-Policy", content_policy);
  return response;
}

}  // namespace linnet::api
