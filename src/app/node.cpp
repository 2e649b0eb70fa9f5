// The one place where the parts are wired together.

#include "app/node.hpp"

#include "api/foreign/foreign_routes.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "api/native/links/create_routes.hpp"
#include "api/native/links/link_routes.hpp"
#include "api/native/links/qr_routes.hpp"
#include "api/native/moderation/moderation_routes.hpp"
#include "api/native/region_routes.hpp"
#include "api/native/server_routes.hpp"
#include "api/native/stats/click_routes.hpp"
#include "api/native/stats/live_routes.hpp"
#include "api/native/stats/stats_routes.hpp"
#include "api/native/transfer/transfer_routes.hpp"
#include "api/native/webhook_parts.hpp"
#include "api/site.hpp"
#include "app/wiring/backends.hpp"
#include "app/wiring/safeguards.hpp"
#include "backends/region/rpc_server.hpp"
#include "base/async/periodic.hpp"
#include "http/client/client.hpp"
#include "http/server.hpp"
#include "http/tls/certificates.hpp"
#include "telemetry/telemetry.hpp"
#include "telemetry/top_links.hpp"

namespace linnet {
namespace {

struct Listeners {
  /// Null without TLS.
  std::unique_ptr<http::Certificates> certificates;
  /// The plain one comes first.
  std::vector<http::Binding> of_site;
  std::vector<http::Binding> of_metrics;
};

Result<Listeners> open_listeners(const Settings& settings, const Log& log, Metrics& metrics) {
  Listeners listeners;
  auto plain = http::Listener::open(settings.listen);
  if (!plain) return plain.error();
  listeners.of_site.push_back({std::move(*plain)});
  if (settings.tls_listen) {
    auto certificates = http::Certificates::open(settings.certificates, log, metrics);
    if (!certificates) return certificates.error();
    listeners.certificates = std::move(*certificates);
    auto secure = http::Listener::open(*settings.tls_listen, "tls.listen");
    if (!secure) return secure.error();
    listeners.of_site.push_back({std::move(*secure), listeners.certificates.get()});
  }
  if (settings.metrics_listen) {
    auto listener = http::Listener::open(*settings.metrics_listen, "metrics.listen");
    if (!listener) return listener.error();
    listeners.of_metrics.push_back({std::move(*listener)});
  }
  return listeners;
}

/// All that can fail to open.
struct Resources {
  std::unique_ptr<Metrics> metrics;
  std::unique_ptr<BugLog> bugs;
  DataDirectory directory;
  std::unique_ptr<Clock> clock;
  Backends backends;
  AdminKey admin_key;
  std::unique_ptr<Accounts> accounts;
  FeedPosition feed_position;
  SafetyFiles safety_files;
  Listeners listeners;
};

Result<Resources> open_resources(const Settings& settings, const Log& log) {
  auto directory = DataDirectory::claim(settings.data_directory, log);
  if (!directory) return directory.error();
  auto metrics = std::make_unique<Metrics>();
  auto bugs = std::make_unique<BugLog>(log, *metrics);
  auto listeners = open_listeners(settings, log, *metrics);
  if (!listeners) return listeners.error();
  auto safety_files = SafetyFiles::open(settings.safety, log);
  if (!safety_files) return safety_files.error();

  auto clock = std::make_unique<SystemClock>();
  auto backends = Backends::open(settings, *directory, *clock, log, *metrics);
  if (!backends) return backends.error();
  const auto feed_position = backends->stores.links->feed_end().wait();
  if (!feed_position) return feed_position.error();
  auto accounts = Accounts::open(*backends->stores.accounts);
  if (!accounts) return accounts.error();
  auto admin_key = backends->admin_key(settings, log);
  if (!admin_key) return admin_key.error();

  return Resources{std::move(metrics),       std::move(bugs),       std::move(*directory), std::move(clock),
                   std::move(*backends),     std::move(*admin_key), std::move(*accounts),  *feed_position,
                   std::move(*safety_files), std::move(*listeners)};
}

CacheOptions cache_options(const Settings& settings) {
  CacheOptions options = settings.cache;
  if (!has_part(settings.role, NodeRole::redirect)) options.filter_bytes = 0;
  if (!settings.store.url.empty()) options.busy_feed_interval = Milliseconds(8);
  return options;
}

ClickOptions click_options(const Settings& settings, const Backends& backends) {
  ClickOptions options = settings.clicks;
  // ClickHouse's upkeep may take long, so it has threads of its own.
  options.is_leader = backends.stream ? [] { return false; } : backends.leadership();
  if (backends.cluster)
    options.relay = std::bind_front(&postgres::Coordination::relay, backends.cluster.get());
  if (region::RpcClient* const line = backends.clicks_home.get(); line != nullptr && !backends.stream)
    options.fold = [line](const Shipment& shipment) { return line->call<std::uint64_t>({.fold = shipment}); };
  return options;
}

api::BaseUrl choose_base_url(const Settings& settings, const http::Endpoint& endpoint, const Log& log) {
  if (settings.base_url) return {*settings.base_url, false, settings.tls_listen.has_value()};
  const bool is_wildcard = endpoint.address.is_unspecified() || settings.tls_listen;
  if (is_wildcard)
    log.warning("No base URL is set, so short URLs use each request's Host. Set one with --base-url.");
  return {api::BaseUrl::parse("http://" + endpoint.text()).value(), is_wildcard};
}

Countries open_countries(const std::string& path, const Log& log) {
  Result<Countries> countries = path.empty() ? Countries() : Countries::open(path);
  if (!countries) log.warning("{} Visitors' countries will be unknown.", countries.error().message);
  return std::move(countries).value_or(Countries());
}

/// With no form, it is a GET.
Result<std::string> ask_issuer(const std::string& url, const std::string& form,
                               const std::string& authorization) {
  http::OutboundRequest request{.method = form.empty() ? "GET" : "POST",
                                .url = url,
                                .fields = {"Accept: application/json"},
                                .body = form,
                                .timeout = Seconds(5),
                                .most_reply_bytes = std::size_t{1} << 20};
  if (!authorization.empty()) request.fields.push_back("Authorization: " + authorization);
  auto reply = http::fetch(request);
  if (!reply) return reply.error();
  if (reply->status != 200)
    return unavailable("the answer's status was {}, with {}", reply->status, quote(reply->body));
  return std::move(reply->body);
}

Result<std::string> fetch_from_issuer(const std::string& url) { return ask_issuer(url, "", ""); }

LinkPolicy link_policy(LinkPolicy policy, const Accounts& accounts, SafetyChecker& gatekeeper,
                       const WebUrl& base) {
  policy.gatekeeper = &gatekeeper;
  policy.block_test = std::bind_front(&SafetyChecker::block_test, &gatekeeper);
  policy.targets.is_custom_domain = [&accounts, &base](const Host& host) {
    return accounts.directory()->domain_serving(host.without_final_dots(), base.host.text()) != nullptr;
  };
  policy.has_domain = [&accounts](WorkspaceId workspace, DomainId id) {
    const auto directory = accounts.directory();
    const auto* const domain = directory->find<Domain>(id);
    return domain != nullptr && !domain->is_removed && domain->workspace == workspace;
  };
  return policy;
}

/// Members stop in the reverse of their order here: first the servers, and last the stores.
class WiredNode final : public Node {
 public:
  WiredNode(Resources resources, const Settings& settings, const Log& log)
      : resources_(std::move(resources)),
        clock_(*resources_.clock),
        backends_(resources_.backends),
        metrics_(*resources_.metrics),
        store_(*backends_.stores.links),
        accounts_(*resources_.accounts),
        endpoint_(resources_.listeners.of_site.front().listener.endpoint()),
        base_url_(choose_base_url(settings, endpoint_, log)),
        tls_pages_(accounts_, base_url_.url().host.text(), settings.acme_webroot),
        telemetry_(settings.telemetry,
                   {LINNET_VERSION, to_hex(random_bytes(8)), std::string(name_of(settings.role))}, log,
                   metrics_),
        countries_(open_countries(settings.country_database, log)),
        passwords_(clock_),
        safeguards_(settings, resources_.safety_files, backends_, accounts_, clock_, log, metrics_),
        jwts_(settings.jwts, fetch_from_issuer, clock_, log),
        oidc_(settings.oidc, backends_.secret_for("sign-ins"), fetch_from_issuer, ask_issuer, clock_, log),
        first_run_(backends_.secret_for("first run")),
        authenticator_(resources_.admin_key, accounts_, jwts_, clock_),
        resolver_({store_, store_, store_}, resources_.feed_position, cache_options(settings), clock_, log,
                  metrics_, {backends_.copies(), std::bind_front(&Accounts::reach, &accounts_)}),
        stats_(backends_.clicks(), store_, store_),
        webhooks_(accounts_, store_, *backends_.stores.deliveries, webhook_parts(settings), clock_, log,
                  metrics_),
        top_links_(stats_, accounts_, base_url_.url().host.text(), metrics_),
        clicks_(
            *backends_.outbox, backends_.clicks(), click_options(settings, backends_), countries_,
            [this](const ClickBatch& batch) {
              webhooks_.observe(batch);
              top_links_.observe(batch);
            },
            clock_, log, metrics_),
        links_(store_, backends_.writer(),
               link_policy(settings.links, accounts_, safeguards_.safety, base_url_.url()), link_caches(),
               passwords_, clock_, metrics_),
        archiver_("archiver", std::chrono::minutes(10),
                  Periodic::only_while(backends_.leadership(), [this] { return links_.archive_some(); })),
        safety_jobs_(settings.safety, safeguards_, backends_, accounts_, links_, base_url_.url(), clock_, log,
                     metrics_),
        imports_(links_, backends_.clicks(), settings.data_directory, backends_.stream == nullptr),
        api_(make_routes(settings), authenticator_, accounts_, safeguards_.safety, safeguards_.limiter,
             {settings.allows_anonymous, settings.cors_origins, backends_.cluster != nullptr}, base_url_,
             clock_, settings.server.threads) {
    metrics_.gauge("linnet_build_info", "The running version.", "version=\"" LINNET_VERSION "\"").set(1);
    metrics_.gauge("linnet_start_time_seconds", "When the server started, in Unix time.")
        .set(clock_.now().time_since_epoch() / Seconds(1));

    if (backends_.cluster)
      live_relay_.emplace("live-relay", Milliseconds(100),
                          [this] { return backends_.cluster->pass_on_clicks(clicks_.live()); });

    const auto make_site = [&] {
      return telemetry_.watch(api::make_site(
          settings.role, base_url_, accounts_,
          {resolver_, clicks_, links_, passwords_,
           api::VisitorGuard({accounts_, *resources_.safety_files.lists, safeguards_.limiter,
                              safeguards_.challenges, base_url_, advisory_url(settings.safety.scan.service)}),
           countries_, settings.redirects, settings.codes.letter_case, clock_, metrics_},
          pages_, tls_pages_, api_));
    };
    Listeners& listeners = resources_.listeners;
    if (listeners.certificates) secure_endpoint_ = listeners.of_site.back().listener.endpoint();
    server_.emplace(std::move(listeners.of_site), settings.server, make_site, log, metrics_);
    if (!listeners.of_metrics.empty()) {
      log.info("Metrics are at http://{}/metrics.", listeners.of_metrics.front().listener.endpoint().text());
      const auto make_metrics_site = [&] { return api::make_metrics_site(metrics_, pages_); };
      metrics_server_.emplace(std::move(listeners.of_metrics), http::ServerOptions(), make_metrics_site, log,
                              metrics_);
    }
  }

  [[nodiscard]] std::optional<http::Endpoint> secure_endpoint() const override { return secure_endpoint_; }
  [[nodiscard]] const http::Endpoint& endpoint() const override { return endpoint_; }

  [[nodiscard]] std::string setup_url() const override {
    const auto directory = accounts_.directory();
    if (!FirstRun::is_due(*directory)) return "";
    const WebUrl& base = base_url_.url();
    const bool is_wildcard =
        endpoint_.address.is_unspecified() && base.origin() == "http://" + endpoint_.text();
    return fmt::format("{}{}app/setup#{}",
                       is_wildcard ? fmt::format("http://localhost:{}", endpoint_.port) : base.origin(),
                       base.rest, first_run_.token(*directory, clock_.now()));
  }

  void start_draining() override { pages_.start_draining(); }

  Result<> stop() override {
    imports_.stop();
    clicks_.live().close();
    server_.reset();
    return clicks_.stop();
  }

 private:
  WebhookParts webhook_parts(const Settings& settings) {
    WebhookParts parts =
        api::make_webhook_parts(accounts_, stats_, base_url_.url(), settings.webhooks_may_be_private);
    parts.is_leader = backends_.leadership();
    return parts;
  }

  LinkCaches link_caches() {
    LinkCaches caches{std::bind_front(&Resolver::evict, &resolver_), backends_.shared_cache.get()};
    if (backends_.shared_cache) caches.find = std::bind_front(&Resolver::find, &resolver_);
    return caches;
  }

  api::Routes make_routes(const Settings& settings) {
    ClickStore& click_store = backends_.clicks();
    api::Routes routes;
    api::add_create_routes(routes, links_, click_store);
    api::add_link_routes(routes, links_, stats_, click_store);
    api::add_import_routes(routes, imports_, accounts_);
    api::add_export_routes(routes, links_, click_store);
    api::add_qr_routes(routes, links_);
    api::add_stats_routes(routes, links_, stats_, click_store);
    api::add_click_routes(routes, links_, click_store, accounts_);
    api::add_live_routes(routes, links_, stats_, clicks_.live(), accounts_);
    const std::string sealing_key =
        settings.encryption_key.empty() ? backends_.secret_for("signing secrets") : settings.encryption_key;
    api::add_key_routes(routes, accounts_, sealing_key);
    api::add_session_routes(
        routes, {accounts_, passwords_, first_run_, oidc_, settings.allows_anonymous, LINNET_VERSION});
    api::add_oidc_routes(routes, accounts_, oidc_);
    api::add_user_routes(routes, accounts_, passwords_);
    api::add_invitation_routes(routes, accounts_, passwords_);
    api::add_workspace_routes(routes, accounts_);
    api::add_erasure_routes(routes, accounts_, links_, click_store);
    api::add_domain_routes(routes, accounts_, links_, click_store, safeguards_.dns);
    api::add_webhook_routes(routes, accounts_, *backends_.stores.deliveries,
                            settings.webhooks_may_be_private);
    api::add_audit_routes(routes, links_, store_, stats_);
    api::add_report_routes(routes, *backends_.stores.moderation, store_, links_, safeguards_.limiter);
    api::add_rule_routes(routes, accounts_, store_, links_, safety_jobs_.bans());
    api::add_challenge_routes(routes, safeguards_.challenges);
    api::add_server_routes(routes, LINNET_VERSION, metrics_);
    // These come after it, so that the server lists only its own calls.
    const api::Core core{links_, click_store, accounts_};
    api::add_shlink_routes(routes, core);
    api::add_yourls_routes(routes, core, sealing_key);
    if (backends_.cluster && settings.home_url.empty())
      api::add_region_routes(
          routes, {region::path, region::max_body_bytes, backends_.region_key(),
                   std::bind_front(region::answer_calls, std::ref(store_), std::ref(click_store))});
    return routes;
  }

  Resources resources_;
  const Clock& clock_;
  Backends& backends_;
  Metrics& metrics_;
  LinkStore& store_;
  Accounts& accounts_;
  http::Endpoint endpoint_;
  std::optional<http::Endpoint> secure_endpoint_;
  api::BaseUrl base_url_;
  api::ServicePages pages_;
  api::TlsPages tls_pages_;
  Telemetry telemetry_;
  Countries countries_;
  Passwords passwords_;
  Safeguards safeguards_;
  JwtVerifier jwts_;
  OidcClient oidc_;
  FirstRun first_run_;
  Authenticator authenticator_;
  Resolver resolver_;
  StatsService stats_;
  Dispatcher webhooks_;
  TopLinks top_links_;
  ClickPipeline clicks_;
  LinkService links_;
  Periodic archiver_;
  std::optional<Periodic> live_relay_;
  SafetyJobs safety_jobs_;
  transfer::Imports imports_;
  api::NativeApi api_;
  std::optional<http::Server> metrics_server_;
  std::optional<http::Server> server_;
};

}  // namespace

Result<std::unique_ptr<Node>> Node::start(const Settings& settings, const Log& log) {
  auto resources = open_resources(settings, log);
  if (!resources) return resources.error();
  return std::make_unique<WiredNode>(std::move(*resources), settings, log);
}

}  // namespace linnet
