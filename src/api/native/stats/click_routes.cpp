#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/native/streams.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

/// Every click from the cursor on, a page at a time.
class CsvStream {
 public:
  CsvStream(ReadStats& stats, CallContext call, RawQuery query)
      : stats_(stats), call_(std::move(call)), query_(std::move(query)) {}

  Future<Result<http::BodyPiece>> next() {
    CO_TRY_ASSIGN(auto page, co_await stats_.raw_clicks(call_, query_));
    http::BodyPiece piece{std::exchange(header_, ""), page.next_cursor.empty()};
    for (const DecodedClick& click : page.items) piece.bytes += click_csv_line(click);
    query_.cursor = std::move(page.next_cursor);
    co_return piece;
  }

 private:
  ReadStats& stats_;
  CallContext call_;
  RawQuery query_;
  /// Without the byte order mark, Excel would not read it as UTF-8.
  std::string header_ = "\xEF\xBB\xBF" + click_csv_header();
};

Result<bool> wants_csv(const ApiCall& call) {
  const std::string_view format = call.parameter("format");
  if (format.empty()) return call.request.head().field("Accept").starts_with("text/csv");
  if (format != "csv" && format != "json")
    return invalid("The format {} is neither json nor csv.", quote(format));
  return format == "csv";
}

Answer show_clicks(const UseCases& use, const ApiCall& call, RawQuery query) {
  CO_TRY_ASSIGN(const auto page, co_await use.read_stats.raw_clicks(call, std::move(query)));
  JsonWriter out;
  begin_page(out);
  for (const DecodedClick& click : page.items) {
    write_click(out.begin_object(), click);
    out.end_object();
  }
  co_return end_page(out, page.next_cursor);
}

Answer download_clicks(const UseCases& use, const ApiCall& call, RawQuery query) {
  constexpr std::size_t clicks_in_piece = 4000;
  query.limit = clicks_in_piece;
  const auto stream = std::make_shared<CsvStream>(use.read_stats, call, std::move(query));
  // Until the response has begun, a failure can still be told as one.
  CO_TRY_ASSIGN(http::BodyPiece first, co_await stream->next());
  http::Response response = streamed_response("text/csv; charset=utf-8", std::move(first), stream);
  response.add_field("Content-Disposition", R"(attachment; filename="clicks.csv")");
  co_return response;
}

Answer list_clicks(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  CO_TRY_ASSIGN(const Period period, read_open_period(call));
  CO_TRY_ASSIGN(const std::size_t limit, page_size(call));
  CO_TRY_ASSIGN(const bool is_csv, wants_csv(call));
  CO_TRY_ASSIGN(const Link link, co_await use.find_links.get(call, name));
  RawQuery query{link.ref(), period, std::string(call.parameter("cursor")), limit};
  const Answer answer =
      is_csv ? download_clicks(use, call, std::move(query)) : show_clicks(use, call, std::move(query));
  co_return co_await answer;
}

Answer erase_clicks(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await when_done(use.erase_clicks.erase(call, name));
}

}  // namespace

void add_click_routes(Routes& routes) {
  routes.add("GET", "/api/v1/urls/{code}/clicks",
             {Right::read, {"from", "to", "tz", "format", "limit", "cursor", "domain"}, list_clicks});
  routes.add("DELETE", "/api/v1/urls/{code}/clicks", {Right::manage, {"domain"}, erase_clicks});
}

}  // namespace linnet::api
