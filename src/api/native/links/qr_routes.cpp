
#include <png.h>
#include <qrencode.h>

#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/routes.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

/// A QR code with the blank margin that scanners need.
class Symbol {
 public:
  explicit Symbol(const std::string& text)
      : code_(QRcode_encodeString8bit(text.c_str(), 0, QR_ECLEVEL_M), QRcode_free) {}

  explicit operator bool() const { return code_ != nullptr; }
  [[nodiscard]] int width() const { return code_->width + 2 * margin; }
  [[nodiscard]] bool is_dark(int x, int y) const {
    const auto is_inside = [&](int at) { return at >= margin && at < margin + code_->width; };
    return is_inside(x) && is_inside(y) && (code_->data[(y - margin) * code_->width + x - margin] & 1) != 0;
  }

 private:
  static constexpr int margin = 4;

  std::unique_ptr<QRcode, decltype(&QRcode_free)> code_;
};

std::string as_svg(const Symbol& symbol, int size) {
  std::string path;
  for (int y = 0; y < symbol.width(); ++y) {
    for (int x = 0; x < symbol.width(); ++x) {
      const int start = x;
      while (symbol.is_dark(x, y)) ++x;
      if (x > start) path += fmt::format("M{0} {1}h{2}v1H{0}z", start, y, x - start);
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" viewBox="0 0 {1} {1}" )"
      R"(shape-rendering="crispEdges"><path fill="#fff" d="M0 0h{1}v{1}H0z"/><path d="{2}"/></svg>)",
      size, symbol.width(), path);
}

/// Each module is a whole number of pixels, and the margin takes what is left.
std::string as_png(const Symbol& symbol, int size) {
  size = std::max(size, symbol.width());
  const int scale = size / symbol.width();
  const int offset = (size - scale * symbol.width()) / 2;
  std::vector<std::uint8_t> pixels;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x)
      pixels.push_back(symbol.is_dark((x - offset) / scale, (y - offset) / scale) ? 0 : 1);
  }
  constexpr std::array<std::uint8_t, 2> black_and_white{0, 255};
  png_image image{.version = PNG_IMAGE_VERSION,
                  .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
                  .colormap_entries = 2};
  image.width = image.height = size;
  std::string bytes(pixels.size() + 1024, '\0');
  png_alloc_size_t used = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &used, 0, pixels.data(), 0, black_and_white.data()) ==
      0)
    throw std::runtime_error(image.message);
  return bytes.substr(0, used);
}

Answer draw(const UseCases& use, const ApiCall& call) {
  constexpr int smallest = 64;
  constexpr int largest = 2048;
  const std::string_view format = call.parameter("format");
  if (!format.empty() && format != "svg" && format != "png")
    co_return invalid("The format {} is neither svg nor png.", quote(format));
  const int size =
      call.parameter("size").empty() ? 512 : parse_integer<int>(call.parameter("size")).value_or(0);
  if (size < smallest || size > largest)
    co_return invalid("\"size\" must be a number from {} to {}.", smallest, largest);
  const std::string_view marker = call.parameter("marker");
  if (!marker.empty() && marker != "true" && marker != "false")
    co_return invalid("\"marker\" must be true or false.");
  CO_TRY_ASSIGN(const auto name, named_link(call));
  CO_TRY_ASSIGN(const Link link, co_await use.find_links.get(call, name));

  const Symbol symbol(Names::of(call).short_url(link) + (marker == "false" ? "" : "?qr"));
  if (!symbol) co_return invalid("The short URL is too long for a QR code.");
  http::Response response = format == "png" ? http::Response(200, "image/png", as_png(symbol, size))
                                            : http::Response(200, "image/svg+xml", as_svg(symbol, size));
  co_return response;
}

}  // namespace

void add_qr_routes(Routes& routes) {
  routes.add("GET", "/api/v1/urls/{code}/qr", {Right::read, {"format", "size", "marker", "domain"}, draw});
}

}  // namespace linnet::api
