#include "api/native/live_routes.hpp"

#include "api/native/click_json.hpp"
#include "api/native/link_json.hpp"
#include "api/native/streams.hpp"

namespace linnet::api {
namespace {

class EventStream {
 public:
  /// The tag is looked for at each click, so that links which get it later are heard of too.
  EventStream(std::shared_ptr<LiveFeed::Listener> listener, StatsService& stats, WebUrl base, std::string tag)
      : listener_(std::move(listener)), stats_(stats), base_(std::move(base)), tag_(std::move(tag)) {}

  Future<Result<http::BodyPiece>> next() {
    const ClickNews news = co_await listener_->next();
    std::vector<LinkId> ids;
    for (const SpeltClick& click : news.clicks) ids.push_back(click.link.id);
    const auto links = co_await stats_.links_with(std::move(ids));
    if (!links) co_return links.error();

    http::BodyPiece piece{"", news.is_last};
    for (const SpeltClick& click : news.clicks) {
      if (const auto link = links->find(click.link.id); link != links->end())
        piece.bytes += event(click, link->second);
    }
    if (news.skipped > 0)
      piece.bytes += fmt::format("event: skipped\ndata: {{\"clicks\":{}}}\n\n", news.skipped);
    // Proxies close a connection that is silent.
    if (piece.bytes.empty()) piece.bytes = ":\n\n";
    co_return piece;
  }

 private:
  [[nodiscard]] std::string event(const SpeltClick& click, const Link& link) const {
    if (!tag_.empty() && std::ranges::find(link.tags, tag_) == link.tags.end()) return "";
    JsonWriter out;
    write_link_name(out.begin_object(), link, base_);
    write_click(out, click);
    return fmt::format("data: {}\n\n", out.end_object().take());
  }

  std::shared_ptr<LiveFeed::Listener> listener_;
  StatsService& stats_;
  WebUrl base_;
  std::string tag_;
};

Answer listen(LinkService* links, StatsService* stats, LiveFeed* feed, const ApiCall& call) {
  const auto domain = call.domain_filter();
  if (!domain) co_return domain.error();
  Scope scope{call.caller.workspace, *domain};
  if (const std::string_view code = call.parameter("code"); !code.empty()) {
    LinkName name{domain->value_or(default_domain), std::string(code)};
    const Result<Link> link = co_await links->get(call.caller, std::move(name));
    if (!link) co_return link.error();
    scope = Scope::of(link->ref());
  }
  auto listener = feed->listen(std::move(scope));
  if (!listener) co_return listener.error();

  http::Response response =
      streamed_response("text/event-stream", {": listening\n\n"},
                        std::make_shared<EventStream>(std::move(*listener), *stats, call.bases.front(),
                                                      normalise_tag(call.parameter("tag"))));
  // nginx would otherwise hold the events back.
  response.add_field("X-Accel-Buffering", "no");
  co_return response;
}

}  // namespace

void add_live_routes(Routes& routes, LinkService& links, StatsService& stats, LiveFeed& feed) {
  routes.add("GET", "/api/v1/stats/live",
             {{"code", "tag", "domain"}, std::bind_front(listen, &links, &stats, &feed)});
}

}  // namespace linnet::api
