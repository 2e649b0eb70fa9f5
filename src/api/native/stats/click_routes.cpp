#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_csv.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/native/streams.hpp"
#include "api/routes.hpp"
#include "base/text/csv.hpp"
#include "base/text/time_text.hpp"

namespace linnet::api {
namespace {

/// Whether each click says which link it is of.
enum class Naming : std::uint8_t { none, of_links };

Future<Result<ClicksWithLinks>> read_clicks(ReadStats& stats, const CallContext& call, RawQuery query,
                                            Naming naming) {
  if (naming == Naming::of_links) co_return co_await stats.raw_clicks_with_links(call, std::move(query));
  CO_TRY_ASSIGN(Page<DecodedClick> page, co_await stats.raw_clicks(call, std::move(query)));
  co_return ClicksWithLinks{std::move(page)};
}

/// Every click from the cursor on, a page at a time.
class CsvStream {
 public:
  CsvStream(ReadStats& stats, CallContext call, RawQuery query, Naming naming)
      : stats_(stats), call_(std::move(call)), query_(std::move(query)), naming_(naming) {
    std::vector<std::string> columns = click_columns();
    if (naming == Naming::of_links) columns.emplace_back("short_url");
    header_ = start_csv(columns);
  }

  Future<Result<http::BodyPiece>> next() {
    CO_TRY_ASSIGN(auto page, co_await read_clicks(stats_, call_, query_, naming_));
    http::BodyPiece piece{std::exchange(header_, ""), page.next_cursor.empty()};
    for (const DecodedClick& click : page.items) {
      std::vector<std::string> cells = click_cells(click);
      if (naming_ == Naming::of_links) {
        const auto link = page.links.find(click.link.id);
        cells.push_back(link == page.links.end() ? "" : Names::of(call_).short_url(link->second));
      }
      piece.bytes += csv_line(cells);
    }
    query_.cursor = std::move(page.next_cursor);
    co_return piece;
  }

 private:
  ReadStats& stats_;
  CallContext call_;
  RawQuery query_;
  Naming naming_;
  std::string header_;
};

Answer show_clicks(const UseCases& use, const ApiCall& call, RawQuery query, Naming naming) {
  CO_TRY_ASSIGN(const auto page, co_await read_clicks(use.read_stats, call, std::move(query), naming));
  JsonWriter out;
  out.begin_object()
      .name("kept_from")
      .string(format_rfc3339(use.read_stats.retention().first_day(Grain::raw, call.now)));
  out.name("items").begin_array();
  for (const DecodedClick& click : page.items) {
    out.begin_object();
    if (const auto link = page.links.find(click.link.id); link != page.links.end())
      Names::of(call).write_link(out, link->second);
    write_click(out, click);
    out.end_object();
  }
  co_return end_page(out, page.next_cursor);
}

Answer download_clicks(const UseCases& use, const ApiCall& call, RawQuery query, Naming naming) {
  constexpr std::size_t clicks_in_piece = 4000;
  query.limit = clicks_in_piece;
  const auto stream = std::make_shared<CsvStream>(use.read_stats, call, std::move(query), naming);
  // Until the response has begun, a failure can still be told as one.
  CO_TRY_ASSIGN(http::BodyPiece first, co_await stream->next());
  co_return as_csv_file(streamed_response(csv_type, std::move(first), stream), "clicks");
}

Answer list_clicks_of(const UseCases& use, const ApiCall& call, Result<StatsSubject> subject) {
  CO_TRY(subject);
  const Naming naming = subject->link ? Naming::none : Naming::of_links;
  RawQuery query{.cursor = std::string(call.parameter("cursor")), .filter = subject->filter};
  CO_TRY_ASSIGN(query.period, read_open_period(call));
  CO_TRY_ASSIGN(query.limit, page_size(call));
  CO_TRY_ASSIGN(const bool is_csv, wants_csv(call));
  CO_TRY_ASSIGN(query.scope, co_await use.read_stats.scope_of(call, *subject));
  const Answer answer = is_csv ? download_clicks(use, call, std::move(query), naming)
                               : show_clicks(use, call, std::move(query), naming);
  co_return co_await answer;
}

Answer list_link_clicks(const UseCases& use, ApiCall& call) {
  return list_clicks_of(use, call, read_link_subject(call));
}

Answer list_clicks(const UseCases& use, ApiCall& call) {
  return list_clicks_of(use, call, read_subject(call));
}

Answer erase_clicks(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const LinkName name, named_link(call));
  co_return co_await when_done(use.erase_clicks.erase(call, name));
}

}  // namespace

void add_click_routes(Routes& routes) {
  routes.add("GET", "/api/v1/urls/{code}/clicks",
             with_filters({"from", "to", "tz", "format", "limit", "cursor", "domain"}, list_link_clicks));
  routes.add("GET", "/api/v1/clicks",
             with_filters({"tag", "from", "to", "tz", "format", "limit", "cursor", "domain"}, list_clicks));
  routes.add("DELETE", "/api/v1/urls/{code}/clicks", {Right::manage, {"domain"}, erase_clicks});
}

}  // namespace linnet::api
