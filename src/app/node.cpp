// The one place where the parts are wired together.

#include "app/node.hpp"

#include "api/native/click_routes.hpp"
#include "api/native/create_routes.hpp"
#include "api/native/link_routes.hpp"
#include "api/native/live_routes.hpp"
#include "api/native/server_routes.hpp"
#include "api/native/stats_routes.hpp"
#include "api/site.hpp"
#include "app/data_directory.hpp"
#include "backends/sqlite/stores.hpp"
#include "http/server.hpp"

namespace linnet {
namespace {

/// All that can fail to open.
struct Resources {
  std::unique_ptr<Metrics> metrics;
  DataDirectory directory;
  AdminKey admin_key;
  std::unique_ptr<LinkStore> links;
  FeedPosition feed_position;
  std::unique_ptr<ClickStore> clicks;
  std::unique_ptr<Outbox> outbox;
  http::Listener listener;
  std::optional<http::Listener> metrics_listener;
};

Result<Resources> open_resources(const Settings& settings, const Log& log) {
  auto directory = DataDirectory::claim(settings.data_directory, log);
  if (!directory) return directory.error();
  auto listener = http::Listener::open(settings.listen);
  if (!listener) return listener.error();
  std::optional<http::Listener> metrics_listener;
  if (settings.metrics_listen) {
    auto opened = http::Listener::open(*settings.metrics_listen);
    if (!opened) return opened.error();
    metrics_listener = std::move(*opened);
  }

  auto metrics = std::make_unique<Metrics>();
  auto links = sqlite::open_link_store({directory->links_path(), settings.codes}, log, *metrics);
  if (!links) return links.error();
  const auto feed_position = (*links)->feed_end().wait();
  if (!feed_position) return feed_position.error();
  auto clicks = sqlite::open_click_store(directory->clicks_path(), log, *metrics);
  if (!clicks) return clicks.error();
  auto outbox = sqlite::open_outbox(directory->outbox_path(), log, *metrics);
  if (!outbox) return outbox.error();
  auto admin_key = settings.admin_key ? *settings.admin_key
                                      : AdminKey::read_or_create(admin_key_path(settings.data_directory));
  if (!admin_key) return admin_key.error();

  return Resources{std::move(metrics), std::move(*directory), std::move(*admin_key),
                   std::move(*links),  *feed_position,        std::move(*clicks),
                   std::move(*outbox), std::move(*listener),  std::move(metrics_listener)};
}

api::BaseUrl choose_base_url(const Settings& settings, const http::Endpoint& endpoint, const Log& log) {
  if (settings.base_url) return {*settings.base_url, false};
  const bool is_wildcard = endpoint.address.is_unspecified();
  if (is_wildcard)
    log.warning("No base URL is set, so short URLs use each request's Host. Set one with --base-url.");
  return {api::BaseUrl::parse("http://" + endpoint.text()).value(), is_wildcard};
}

/// Members stop in the reverse of their order here: first the servers, and last the stores.
class EmbeddedNode final : public Node {
 public:
  EmbeddedNode(Resources resources, const Settings& settings, const Log& log)
      : resources_(std::move(resources)),
        metrics_(*resources_.metrics),
        endpoint_(resources_.listener.endpoint()),
        base_url_(choose_base_url(settings, endpoint_, log)),
        resolver_(*resources_.links, resources_.feed_position, settings.cache, clock_, log, metrics_),
        clicks_(*resources_.outbox, *resources_.clicks, settings.clicks, clock_, log, metrics_),
        stats_(*resources_.clicks, *resources_.links),
        links_(*resources_.links, settings.links, std::bind_front(&Resolver::evict, &resolver_), clock_,
               metrics_),
        api_(make_routes(), resources_.admin_key, base_url_, settings.server.threads) {
    metrics_.gauge("linnet_build_info", "The running version.", "version=\"" LINNET_VERSION "\"").set(1);
    metrics_.gauge("linnet_start_time_seconds", "When the server started, in Unix time.")
        .set(clock_.now().time_since_epoch() / Seconds(1));

    const auto make_site = [&] {
      return api::make_site(
          base_url_, {resolver_, clicks_, settings.redirects, settings.codes.letter_case, clock_, metrics_},
          pages_, api_);
    };
    server_.emplace(std::move(resources_.listener), settings.server, make_site, log, metrics_);
    if (auto& listener = resources_.metrics_listener) {
      log.info("Metrics are at http://{}/metrics.", listener->endpoint().text());
      const auto make_metrics_site = [&] { return api::make_metrics_site(metrics_, pages_); };
      metrics_server_.emplace(std::move(*listener), http::ServerOptions(), make_metrics_site, log, metrics_);
    }
  }

  [[nodiscard]] const http::Endpoint& endpoint() const override { return endpoint_; }
  void start_draining() override { pages_.start_draining(); }

  Result<> stop() override {
    clicks_.live().close();
    server_.reset();
    return clicks_.stop();
  }

 private:
  api::Routes make_routes() {
    api::Routes routes;
    api::add_create_routes(routes, links_, *resources_.clicks, clock_);
    api::add_link_routes(routes, links_, *resources_.clicks, clock_);
    api::add_stats_routes(routes, links_, stats_, *resources_.clicks, clock_);
    api::add_click_routes(routes, links_, *resources_.clicks, clock_);
    api::add_live_routes(routes, links_, stats_, clicks_.live());
    api::add_server_routes(routes, LINNET_VERSION, metrics_);
    return routes;
  }

  SystemClock clock_;
  Resources resources_;
  Metrics& metrics_;
  http::Endpoint endpoint_;
  api::BaseUrl base_url_;
  api::ServicePages pages_;
  Resolver resolver_;
  ClickPipeline clicks_;
  StatsService stats_;
  LinkService links_;
  api::NativeApi api_;
  std::optional<http::Server> metrics_server_;
  std::optional<http::Server> server_;
};

}  // namespace

Result<std::unique_ptr<Node>> Node::start(const Settings& settings, const Log& log) {
  auto resources = open_resources(settings, log);
  if (!resources) return resources.error();
  return std::make_unique<EmbeddedNode>(std::move(*resources), settings, log);
}

}  // namespace linnet
