#include "api/native/stats/click_routes.hpp"

#include "accounts/revision.hpp"
#include "api/native/links/link_routes.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/native/streams.hpp"
#include "api/responses.hpp"

namespace linnet::api {
namespace {

/// Every click from the cursor on, a page at a time.
class CsvStream {
 public:
  CsvStream(ClickStore& clicks, RawQuery query) : clicks_(clicks), query_(std::move(query)) {}

  Future<Result<http::BodyPiece>> next() {
    auto page = co_await clicks_.raw_clicks(query_);
    if (!page) co_return page.error();
    http::BodyPiece piece{std::exchange(header_, ""), page->next_cursor.empty()};
    for (const DecodedClick& click : page->items) piece.bytes += click_csv_line(click);
    query_.cursor = std::move(page->next_cursor);
    co_return piece;
  }

 private:
  ClickStore& clicks_;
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

class ClickRoutes {
 public:
  ClickRoutes(LinkService& links, ClickStore& clicks, Accounts& accounts)
      : links_(&links), clicks_(&clicks), accounts_(&accounts) {}

  Answer list(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    const auto period = read_open_period(call);
    if (!period) co_return period.error();
    const auto limit = page_size(call);
    if (!limit) co_return limit.error();
    const auto is_csv = wants_csv(call);
    if (!is_csv) co_return is_csv.error();
    const Result<Link> link = co_await links_->get(call.caller, *name);
    if (!link) co_return link.error();

    RawQuery query{link->ref(), *period, std::string(call.parameter("cursor")), *limit};
    const Answer answer = *is_csv ? download(std::move(query)) : show_page(std::move(query));
    co_return co_await answer;
  }

  Answer erase(ApiCall& call) const {
    const auto name = named_link(call);
    if (!name) co_return name.error();
    const Result<Link> link = co_await links_->get_even_deleted(call.caller, *name);
    if (!link) co_return link.error();
    const Result<> erased = co_await erase_clicks(*link, call, *links_, *clicks_, *accounts_);
    if (!erased) co_return erased.error();
    co_return no_content();
  }

 private:
  [[nodiscard]] Answer show_page(RawQuery query) const {
    const auto page = co_await clicks_->raw_clicks(std::move(query));
    if (!page) co_return page.error();
    JsonWriter out;
    out.begin_object().name("items").begin_array();
    for (const DecodedClick& click : page->items) {
      write_click(out.begin_object(), click);
      out.end_object();
    }
    co_return end_page(out, page->next_cursor);
  }

  [[nodiscard]] Answer download(RawQuery query) const {
    constexpr std::size_t clicks_in_piece = 4000;
    query.limit = clicks_in_piece;
    const auto stream = std::make_shared<CsvStream>(*clicks_, std::move(query));
    // Until the response has begun, a failure can still be told as one.
    auto first = co_await stream->next();
    if (!first) co_return first.error();
    http::Response response = streamed_response("text/csv; charset=utf-8", std::move(*first), stream);
    response.add_field("Content-Disposition", R"(attachment; filename="clicks.csv")");
    co_return response;
  }

  LinkService* links_;
  ClickStore* clicks_;
  Accounts* accounts_;
};

}  // namespace

Future<Result<>> erase_clicks(const Link& link, const ApiCall& call, LinkService& links, ClickStore& clicks,
                              Accounts& accounts) {
  // First, so that no erasure goes unlogged.
  const auto noting = accounts.revise(call.caller, call.now, [&](Revision& revision) {
    revision.note("clicks.erased", link.ref());
    return Result<>();
  });
  const Result<> noted = co_await noting;
  if (!noted) co_return noted;
  std::vector<LinkId> ids{link.id};
  const Result<> erased = co_await clicks.erase(std::move(ids), links.cautious_now());
  if (!erased) co_return erased;
  LinkName name{link.domain, link.code.text()};
  const Result<Link> cleared = co_await links.forget_earlier_clicks(call.caller, std::move(name));
  co_return cleared ? Result<>() : cleared.error();
}

void add_click_routes(Routes& routes, LinkService& links, ClickStore& clicks, Accounts& accounts) {
  const ClickRoutes self(links, clicks, accounts);
  routes.add("GET", "/api/v1/urls/{code}/clicks",
             {Right::read,
              {"from", "to", "tz", "format", "limit", "cursor", "domain"},
              std::bind_front(&ClickRoutes::list, self)});
  routes.add("DELETE", "/api/v1/urls/{code}/clicks",
             {Right::manage, {"domain"}, std::bind_front(&ClickRoutes::erase, self)});
}

}  // namespace linnet::api
