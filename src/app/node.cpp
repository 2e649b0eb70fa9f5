// Puts a node together: what can fail to open, then one bundle for each feature, and last the servers.
#include "app/node.hpp"

#include "api/native/native_api.hpp"
#include "api/native/region_routes.hpp"
#include "api/routes.hpp"
#include "api/site.hpp"
#include "app/operating/operating_bundle.hpp"
#include "app/wiring/account_bundle.hpp"
#include "app/wiring/click_bundle.hpp"
#include "app/wiring/import_bundle.hpp"
#include "app/wiring/listeners.hpp"
#include "app/wiring/moderation_bundle.hpp"
#include "app/wiring/webhook_bundle.hpp"
#include "backends/region/rpc_server.hpp"
#include "base/observe/bugs.hpp"
#include "telemetry/telemetry.hpp"

namespace linnet {
namespace {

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
  api::BaseUrl base_url;
  std::shared_ptr<CertificateBook> book;
  Listeners listeners;
};

api::BaseUrl choose_base_url(const Settings& settings, const http::Endpoint& endpoint, const Log& log) {
  if (settings.base_url) return {*settings.base_url, false, settings.tls_listen.has_value()};
  const bool is_wildcard = endpoint.address.is_unspecified() || settings.tls_listen;
  if (is_wildcard)
    log.warning("No base URL is set, so short URLs use each request's Host. Set one with --base-url.");
  return {api::BaseUrl::parse("http://" + endpoint.text()).value(), is_wildcard};
}

Result<Resources> open_resources(const Settings& settings, const Log& log) {
  TRY_ASSIGN(auto directory, DataDirectory::claim(settings.data_directory, log));
  auto metrics = std::make_unique<Metrics>();
  auto bugs = std::make_unique<BugLog>(log, *metrics);
  TRY_ASSIGN(auto listeners, Listeners::open(settings));
  TRY_ASSIGN(auto safety_files, SafetyFiles::open(settings.safety, log));

  auto clock = std::make_unique<SystemClock>();
  TRY_ASSIGN(auto backends, Backends::open(settings, directory, *clock, log, *metrics));
  TRY_ASSIGN(const auto feed_position, backends.stores.links->feed_end().wait());
  TRY_ASSIGN(auto accounts, Accounts::open(*backends.stores.accounts));
  TRY_ASSIGN(auto admin_key, backends.admin_key(settings, log));

  const http::Endpoint endpoint = listeners.of_site.front().listener.endpoint();
  api::BaseUrl base_url = choose_base_url(settings, endpoint, log);
  auto book = std::make_shared<CertificateBook>(
      *backends.stores.certificates, *accounts, base_url.url().host.text(),
      std::vector{backends.sealing_key(settings), backends.own_sealing_key()});
  TRY(listeners.load_certificates(settings, book, log, *metrics));
  directory.note_address("http://" + endpoint.reached_locally().text());

  return Resources{std::move(metrics),      std::move(bugs),      std::move(directory), std::move(clock),
                   std::move(backends),     std::move(admin_key), std::move(accounts),  feed_position,
                   std::move(safety_files), std::move(base_url),  std::move(book),      std::move(listeners)};
}

api::Routes routes_for(const Foundation& on, const Challenges& challenges) {
  api::Routes routes = api::make_routes({LINNET_VERSION, on.metrics, challenges});
  if (on.kind.place == NodeKind::Place::home_region) {
    api::add_region_routes(routes, {region::path, region::max_body_bytes, on.backends.region_key(),
                                    std::bind_front(region::answer_calls, std::ref(on.links()),
                                                    std::ref(on.backends.clicks()))});
  }
  return routes;
}

/// Members stop in the reverse of their order here: first the servers, and last the stores.
class WiredNode final : public Node {
 public:
  WiredNode(Resources resources, const Settings& settings, const Log& log)
      : resources_(std::move(resources)),
        endpoint_(resources_.listeners.of_site.front().listener.endpoint()),
        base_url_(resources_.base_url),
        passwords_(*resources_.clock),
        on_{settings,
            settings.kind(),
            *resources_.clock,
            log,
            *resources_.metrics,
            resources_.backends,
            *resources_.accounts,
            base_url_,
            passwords_},

        telemetry_(settings.telemetry,
                   {LINNET_VERSION, to_hex(random_bytes(8)), std::string(name_of(on_.kind.role))}, log,
                   on_.metrics),
        safety_(on_, resources_.safety_files),
        links_(on_, safety_, resources_.feed_position),
        webhooks_(on_, links_),
        clicks_(on_, links_, webhooks_.dispatcher),
        moderation_(on_, safety_, links_),
        imports_(on_, safety_, links_),
        accounts_(on_, resources_.admin_key, safety_, links_),
        operating_(on_, resources_.listeners, *resources_.book, resources_.admin_key, safety_, clicks_,
                   accounts_),
        tls_pages_(on_.accounts, *resources_.book, operating_.probe, settings.acme_webroot),
        guarded_links_(links_.editor, passwords_, safety_.challenges, clicks_.pipeline, on_.clock),
        api_(routes_for(on_, safety_.challenges), use_cases_, on_.accounts,
             {settings.cors_origins, on_.kind.has_peers()}, base_url_, on_.clock, settings.server.threads) {
    on_.metrics.gauge("linnet_build_info", "The running version.", "version=\"" LINNET_VERSION "\"").set(1);
    on_.metrics.gauge("linnet_start_time_seconds", "When the server started, in Unix time.")
        .set(on_.clock.now().time_since_epoch() / Seconds(1));
    start_servers(settings);
  }

  [[nodiscard]] std::optional<http::Endpoint> secure_endpoint() const override { return secure_endpoint_; }
  [[nodiscard]] const http::Endpoint& endpoint() const override { return endpoint_; }

  [[nodiscard]] std::string setup_url() const override {
    const Accounts::Read<std::string> read = [&](AccountReader& reader) {
      return FirstRun::is_due(reader) ? accounts_.first_run.token(reader, on_.clock.now()) : "";
    };
    const std::string token = on_.accounts.read(0, read).wait().value_or("");
    if (token.empty()) return "";
    const WebUrl& base = base_url_.url();
    const bool is_wildcard =
        endpoint_.address.is_unspecified() && base.origin() == "http://" + endpoint_.text();
    return fmt::format("{}{}app/setup#{}",
                       is_wildcard ? fmt::format("http://localhost:{}", endpoint_.port) : base.origin(),
                       base.rest, token);
  }

  void start_draining() override { pages_.start_draining(); }

  Result<> stop() override {
    operating_.probe.stop();
    imports_.files.stop();
    links_.edit_jobs.stop();
    links_.lister.stop();
    clicks_.pipeline.live().close();
    server_.reset();
    return clicks_.pipeline.stop();
  }

 private:
  void start_servers(const Settings& settings) {
    const api::VisitorRoutes::Parts for_visitors{guarded_links_,
                                                 clicks_.pipeline,
                                                 settings.redirects,
                                                 {base_url_, advisory_url(settings.safety.scan.service)},
                                                 on_.clock};
    const auto make_site = [&] {
      FollowLink follow_link(links_.resolver, VisitorGuard(on_.accounts, *resources_.safety_files.lists),
                             safety_.limiter, settings.codes.letter_case, on_.clock);
      return telemetry_.watch(api::make_site(
          on_.kind.role, base_url_, on_.accounts,
          {std::move(follow_link), clicks_.countries, for_visitors, on_.metrics}, pages_, tls_pages_, api_));
    };
    Listeners& listeners = resources_.listeners;
    if (listeners.certificates) secure_endpoint_ = listeners.of_site.back().listener.endpoint();
    server_.emplace(std::move(listeners.of_site), settings.server, make_site, on_.log, on_.metrics);
    if (listeners.of_metrics.empty()) return;
    on_.log.info("Metrics are at http://{}/metrics.",
                 listeners.of_metrics.front().listener.endpoint().text());
    const auto make_metrics_site = [&] { return api::make_metrics_site(on_.metrics, pages_); };
    metrics_server_.emplace(std::move(listeners.of_metrics), http::ServerOptions(), make_metrics_site,
                            on_.log, on_.metrics);
  }

  Resources resources_;
  http::Endpoint endpoint_;
  std::optional<http::Endpoint> secure_endpoint_;
  const api::BaseUrl& base_url_;
  Passwords passwords_;
  Foundation on_;
  api::ServicePages pages_;

  Telemetry telemetry_;

  SafetyBundle safety_;
  LinkBundle links_;
  WebhookBundle webhooks_;
  ClickBundle clicks_;
  ModerationBundle moderation_;
  ImportBundle imports_;
  AccountBundle accounts_;
  OperatingBundle operating_;
  api::TlsPages tls_pages_;
  OpenGuardedLink guarded_links_;
  UseCases use_cases_{.admit_caller = accounts_.admit,
                      .bulk_lane = links_.bulk_lane,
                      .create_links = links_.create,
                      .try_alias = links_.try_alias,
                      .find_links = links_.find,
                      .list_links = links_.list,
                      .describe_links = links_.describe,
                      .edit_links = links_.edit,
                      .edit_many_links = links_.edit_many,
                      .retag_links = links_.retag,
                      .duplicate_link = links_.duplicate,
                      .move_link = links_.move,
                      .read_audit = links_.audit,
                      .import_files = imports_.files,
                      .read_stats = clicks_.stats,
                      .missed_visits = clicks_.missed,
                      .watch_clicks = clicks_.watch,
                      .erase_clicks = clicks_.erase,
                      .manage_shares = links_.shares,
                      .read_shared_report = clicks_.shared,
                      .report_abuse = moderation_.report,
                      .review_reports = moderation_.review,
                      .manage_host_rules = moderation_.rules,
                      .ban_links = moderation_.ban,
                      .sign_in = accounts_.sign_in,
                      .provider_sign_in = accounts_.provider_sign_in,
                      .manage_sessions = accounts_.sessions,
                      .manage_factors = accounts_.factors,
                      .reset_password = accounts_.reset_password,
                      .prove_address = accounts_.prove_address,
                      .join_workspace = accounts_.join,
                      .manage_users = accounts_.users,
                      .manage_invitations = accounts_.invitations,
                      .manage_workspaces = accounts_.workspaces,
                      .manage_keys = accounts_.keys,
                      .manage_domains = accounts_.domains,
                      .remove_domain = accounts_.remove_domain,
                      .manage_webhooks = webhooks_.manage,
                      .erase_accounts = accounts_.erase,
                      .check_server = operating_.check};

  api::NativeApi api_;
  std::optional<http::Server> metrics_server_;
  std::optional<http::Server> server_;
};

}  // namespace

Result<std::unique_ptr<Node>> Node::start(const Settings& settings, const Log& log) {
  TRY_ASSIGN(auto resources, open_resources(settings, log));
  return std::make_unique<WiredNode>(std::move(resources), settings, log);
}

}  // namespace linnet
