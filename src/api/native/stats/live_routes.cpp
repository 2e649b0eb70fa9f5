#include "api/native/stats/live_routes.hpp"

#include "api/native/links/link_json.hpp"
#include "api/native/stats/click_json.hpp"
#include "api/native/streams.hpp"

namespace linnet::api {
namespace {

using FindScope = std::function<Future<Result<Scope>>()>;

class EventStream {
 public:
  EventStream(std::shared_ptr<LiveFeed::Listener> listener, FindScope find_scope, StatsService& stats,
              const Accounts& accounts, WebUrl base)
      : listener_(std::move(listener)),
        find_scope_(std::move(find_scope)),
        stats_(stats),
        accounts_(accounts),
        base_(std::move(base)) {}

  Future<Result<http::BodyPiece>> next() {
    // Links gain and lose tags.
    if (const auto now = std::chrono::steady_clock::now(); now - scope_found_ > Seconds(5)) {
      scope_found_ = now;
      Result<Scope> scope = co_await find_scope_();
      if (!scope) co_return scope.error();
      listener_->change_scope(std::move(*scope));
    }
    const ClickNews news = co_await listener_->next();
    std::vector<LinkId> ids;
    ids.reserve(news.clicks.size());
    for (const DecodedClick& click : news.clicks) ids.push_back(click.link.id);
    const auto links = co_await stats_.links_with(std::move(ids));
    if (!links) co_return links.error();

    http::BodyPiece piece{"", news.is_last};
    for (const DecodedClick& click : news.clicks) {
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
  [[nodiscard]] std::string event(const DecodedClick& click, const Link& link) const {
    JsonWriter out;
    Names{*accounts_.directory(), base_}.write_link(out.begin_object(), link);
    write_click(out, click);
    return fmt::format("data: {}\n\n", out.end_object().take());
  }

  std::shared_ptr<LiveFeed::Listener> listener_;
  FindScope find_scope_;
  std::chrono::steady_clock::time_point scope_found_ = std::chrono::steady_clock::now();
  StatsService& stats_;
  const Accounts& accounts_;
  WebUrl base_;
};

Future<Result<Scope>> scope_of_link(LinkService* links, Caller caller, LinkName name) {
  const Result<Link> link = co_await links->get(caller, std::move(name));
  if (!link) co_return link.error();
  co_return Scope::of(link->ref());
}

Answer listen(LinkService* links, StatsService* stats, LiveFeed* feed, const Accounts* accounts,
              const ApiCall& call) {
  const auto domain = call.domain_filter();
  if (!domain) co_return domain.error();
  const std::string code(call.parameter("code"));
  const std::string tag(call.parameter("tag"));
  if (!code.empty() && !tag.empty()) co_return invalid(R"(Give "code" or "tag", not both.)");
  FindScope find_scope = [=, caller = call.caller, domain = *domain] {
    return code.empty() ? stats->scope_of(caller, domain, tag)
                        : scope_of_link(links, caller, {domain.value_or(default_domain), code});
  };
  Result<Scope> scope = co_await find_scope();
  if (!scope) co_return scope.error();
  auto listener = feed->listen(std::move(*scope));
  if (!listener) co_return listener.error();

  http::Response response =
      streamed_response("text/event-stream", {": listening\n\n"},
                        std::make_shared<EventStream>(std::move(*listener), std::move(find_scope), *stats,
                                                      *accounts, call.bases.front()));
  // nginx would otherwise hold the events back.
  response.add_field("X-Accel-Buffering", "no");
  co_return response;
}

}  // namespace

void add_live_routes(Routes& routes, LinkService& links, StatsService& stats, LiveFeed& feed,
                     const Accounts& accounts) {
  routes.add(
      "GET", "/api/v1/stats/live",
      {Right::read, {"code", "tag", "domain"}, std::bind_front(listen, &links, &stats, &feed, &accounts)});
}

}  // namespace linnet::api
