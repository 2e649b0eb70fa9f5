#include "api/native/links/link_json.hpp"
#include "api/native/listing.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "api/native/streams.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

class EventStream {
 public:
  EventStream(WatchClicks& watching, ClickWatch watch) : watching_(watching), watch_(std::move(watch)) {}

  Future<Result<http::BodyPiece>> next() {
    CO_TRY_ASSIGN(const WatchedClicks watched, co_await watching_.next(watch_));
    const ClickNews& news = watched.news;
    http::BodyPiece piece{"", news.is_last};
    for (const DecodedClick& click : news.clicks) {
      const auto link = watched.links.find(click.link.id);
      if (link == watched.links.end()) continue;
      JsonWriter out;
      Names::of(watch_.call).write_link(out.begin_object(), link->second);
      write_click(out, click);
      piece.bytes += fmt::format("data: {}\n\n", out.end_object().take());
    }
    if (news.skipped > 0)
      piece.bytes += fmt::format("event: skipped\ndata: {{\"clicks\":{}}}\n\n", news.skipped);
    // Proxies close a connection that is silent.
    if (piece.bytes.empty()) piece.bytes = ":\n\n";
    co_return piece;
  }

 private:
  WatchClicks& watching_;
  ClickWatch watch_;
};

Answer watch_clicks(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(StatsSubject subject, read_subject(call));
  if (const std::string code(call.parameter("code")); !code.empty()) {
    if (!subject.tag.empty()) co_return invalid(R"(Give "code" or "tag", not both.)");
    subject.link = LinkName{call.limit_to_key(subject.domain).value_or(default_domain), code};
  }
  CO_TRY_ASSIGN(ClickWatch watch, co_await use.watch_clicks.start(call, std::move(subject)));
  http::Response response =
      streamed_response("text/event-stream", {": listening\n\n"},
                        std::make_shared<EventStream>(use.watch_clicks, std::move(watch)));
  // nginx would otherwise hold the events back.
  response.add_field("X-Accel-Buffering", "no");
  co_return response;
}

}  // namespace

void add_live_routes(Routes& routes) {
  routes.add("GET", "/api/v1/stats/live", with_filters({"code", "tag", "domain"}, watch_clicks));
}

}  // namespace linnet::api
