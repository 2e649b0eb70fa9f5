#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/streams.hpp"
#include "api/routes.hpp"
#include "transfer/formats/export_format.hpp"

namespace linnet::api {
namespace {

using transfer::ExportFormat;

/// Oldest first, so that an import keeps their order.
class ExportStream {
 public:
  ExportStream(ListLinks& links, CallContext call, LinkSearch search, ExportFormat format)
      : links_(links),
        call_(std::move(call)),
        search_(std::move(search)),
        format_(format),
        header_(export_header(format)) {}

  Future<Result<http::BodyPiece>> next() {
    CO_TRY_ASSIGN(TalliedPage page, co_await links_.with_totals(call_, search_, cursor_, limit_));
    const Names names = Names::of(call_);
    http::BodyPiece piece{std::exchange(header_, ""), page.next_cursor.empty()};
    for (const auto& [link, totals] : page.items) {
      piece.bytes += export_line(format_, {link, names.host(link.domain), names.short_url(link), totals});
    }
    limit_ = std::clamp(limit_ * piece_bytes / (piece.bytes.size() + 1), fewest_links,
                        std::min(max_items, 4 * limit_));
    cursor_ = std::move(page.next_cursor);
    co_return piece;
  }

 private:
  /// A client that stops reading holds one piece, so each has as many links as make about this size.
  static constexpr std::size_t piece_bytes = 256 * std::size_t{1024};
  static constexpr std::size_t fewest_links = 50;

  ListLinks& links_;
  CallContext call_;
  LinkSearch search_;
  std::string cursor_;
  std::size_t limit_ = fewest_links;
  ExportFormat format_;
  std::string header_;
};

Answer export_links(const UseCases& use, const ApiCall& call) {
  const std::string_view name = call.parameter("format").empty() ? "csv" : call.parameter("format");
  if (name != "csv" && name != "jsonl")
    co_return invalid("The format {} is neither csv nor jsonl.", quote(name));
  CO_TRY_ASSIGN(auto search, read_search(call));
  const auto stream = std::make_shared<ExportStream>(
      use.list_links, call, std::move(search), name == "csv" ? ExportFormat::csv : ExportFormat::json_lines);
  CO_TRY_ASSIGN(auto first, co_await stream->next());
  http::Response response = streamed_response(name == "csv" ? "text/csv; charset=utf-8" : "application/jsonl",
                                              std::move(first), stream);
  response.add_field("Content-Disposition", fmt::format(R"(attachment; filename="links.{}")", name));
  co_return response;
}

}  // namespace

void add_export_routes(Routes& routes) {
  routes.add("GET", "/api/v1/export", {Right::read, filter_names_and({"format"}), export_links});
}

}  // namespace linnet::api
