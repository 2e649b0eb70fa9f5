#include "api/native/links/link_json.hpp"
#include "api/native/links/link_routes.hpp"
#include "api/native/streams.hpp"
#include "api/native/transfer/transfer_routes.hpp"
#include "transfer/formats/export_format.hpp"

namespace linnet::api {
namespace {

using transfer::ExportFormat;

/// Oldest first, so that an import keeps their order.
class ExportStream {
 public:
  ExportStream(LinkService& links, ClickStore& clicks, const ApiCall& call, LinkQuery query,
               ExportFormat format)
      : links_(links),
        clicks_(clicks),
        caller_(call.caller),
        directory_(call.directory),
        base_(call.bases.front()),
        query_(std::move(query)),
        format_(format),
        header_(export_header(format)) {
    query_.order = LinkOrder::oldest;
    query_.limit = fewest_links;
  }

  Future<Result<http::BodyPiece>> next() {
    auto page = co_await links_.list(caller_, query_);
    if (!page) co_return page.error();
    const auto totals = co_await totals_of(addresses_of(page->items), clicks_);
    if (!totals) co_return totals.error();
    const Names names{*directory_, base_};
    http::BodyPiece piece{std::exchange(header_, ""), page->next_cursor.empty()};
    for (std::size_t i = 0; const Link& link : page->items) {
      const ClickTotals& its_totals = (*totals)[i++];
      if (!link.is_erased())
        piece.bytes +=
            export_line(format_, {link, names.host(link.domain), names.short_url(link), its_totals});
    }
    query_.limit = std::clamp(query_.limit * piece_bytes / (piece.bytes.size() + 1), fewest_links,
                              std::min(max_items, 4 * query_.limit));
    query_.cursor = std::move(page->next_cursor);
    co_return piece;
  }

 private:
  /// A client that stops reading holds one piece, so each has as many links as make about this size.
  static constexpr std::size_t piece_bytes = 256 * std::size_t{1024};
  static constexpr std::size_t fewest_links = 50;

  LinkService& links_;
  ClickStore& clicks_;
  Caller caller_;
  std::shared_ptr<const Directory> directory_;
  WebUrl base_;
  LinkQuery query_;
  ExportFormat format_;
  std::string header_;
};

Answer export_links(LinkService* links, ClickStore* clicks, const ApiCall& call) {
  const std::string_view name = call.parameter("format").empty() ? "csv" : call.parameter("format");
  if (name != "csv" && name != "jsonl")
    co_return invalid("The format {} is neither csv nor jsonl.", quote(name));
  auto query = read_link_query(call);
  if (!query) co_return query.error();
  const auto stream = std::make_shared<ExportStream>(
      *links, *clicks, call, std::move(*query), name == "csv" ? ExportFormat::csv : ExportFormat::json_lines);
  auto first = co_await stream->next();
  if (!first) co_return first.error();
  http::Response response = streamed_response(name == "csv" ? "text/csv; charset=utf-8" : "application/jsonl",
                                              std::move(*first), stream);
  response.add_field("Content-Disposition", fmt::format(R"(attachment; filename="links.{}")", name));
  co_return response;
}

}  // namespace

void add_export_routes(Routes& routes, LinkService& links, ClickStore& clicks) {
  routes.add("GET", "/api/v1/export",
             {Right::read,
              {"format", "q", "tag", "status", "domain"},
              std::bind_front(export_links, &links, &clicks)});
}

}  // namespace linnet::api
