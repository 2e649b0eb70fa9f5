#include "api/site.hpp"

#include "api/responses.hpp"
#include "links/codes/reserved_codes.hpp"

namespace linnet::api {
namespace {

bool only_reads(const http::RequestHead& head) { return head.method == "GET" || head.method == "HEAD"; }

http::Response method_refusal() {
  http::Response response = error_response(
      {ErrorCode::method_not_allowed, "This path takes only GET and HEAD. The API is under /api/v1/."});
  response.add_field("Allow", "GET, HEAD");
  return response;
}

class JsonRefusals : public http::Handler {
 public:
  http::Response refuse(int status, std::string_view message) final {
    ErrorCode code = ErrorCode::invalid_request;
    if (status == 431) code = ErrorCode::too_large;
    if (status == 500) code = ErrorCode::internal;
    return error_response({code, std::string(message)}, status);
  }
};

class Site final : public JsonRefusals {
 public:
  Site(NodeRole role, const BaseUrl& base_url, const Accounts& accounts, VisitorRoutes visitors,
       const ServicePages& pages, TlsPages& tls_pages, NativeApi& api)
      : role_(role),
        base_url_(base_url),
        accounts_(accounts),
        visitors_(std::move(visitors)),
        pages_(pages),
        tls_pages_(tls_pages),
        api_(api) {}

  /// Their hosts are not read yet, and most are on the domain that was asked for last.
  void expect(std::span<const std::string_view> paths) override {
    for (const std::string_view path : paths) {
      if (const auto code = link_path(last_domain_, path)) visitors_.expect(last_domain_, *code);
    }
    visitors_.fetch_expected();
  }

  /// No link has a route as its code, so the cache can be asked before anything is routed.
  bool answer_now(const http::RequestHead& head, const http::Client& client,
                  http::Response& response) override {
    const Domain& domain = domain_of(head, *accounts_.directory());
    last_domain_ = domain.domain_id();
    const auto path = link_path(last_domain_, head.path);
    return path && only_reads(head) && visitors_.answer_from_cache(domain, *path, head, client, response);
  }

  Future<http::Response> answer(http::Request request) override {
    const http::RequestHead& head = request.head();
    if (auto page = only_reads(head) ? tls_pages_.answer(request) : std::nullopt) return std::move(*page);
    const Domain& domain = domain_of(head, *accounts_.directory());
    const bool is_default = domain.domain_id() == default_domain;
    const std::string path = is_default ? base_url_.route_path(head.path) : std::string(head.path);
    std::optional<http::Response> page = path == "/" ? visitors_.answer_root(domain) : std::nullopt;
    if (!page && is_default && has_part(role_, NodeRole::api) && (path == "/" || path == "/app"))
      page = see_other(base_url_.url().rest + "app/");
    if (!page && is_default && path.starts_with("/app/") && only_reads(head) &&
        base_url_.has_better_way_for(request))
      page =
          see_other(secure_url(base_url_.url().origin(), base_url_.url().rest + path.substr(1), head.query));
    if (!page && (is_default || path == "/" || is_route_everywhere(path.substr(1))))
      page = pages_.answer(path, head);
    if (page) return ready(only_reads(head) ? std::move(*page) : method_refusal());
    if (is_default && is_route(path.substr(1))) {
      if (has_part(role_, NodeRole::api) || path == "/metrics") return api_.answer(std::move(request));
      return ready(error_response(
          {ErrorCode::not_found, "This node does not serve the API. Call one whose role is api or all."}));
    }
    if (!has_part(role_, NodeRole::redirect))
      return ready(error_response(
          unavailable("This node does not follow links. Ask one whose role is redirect or all.")));
    if (!only_reads(head) && head.method != "POST") return ready(method_refusal());
    Trace::describe(Service::redirect, link_route);
    return follow_link(accounts_.directory(), std::move(request));
  }

 private:
  /// Any host that serves no custom domain means the default one.
  const Domain& domain_of(const http::RequestHead& head, const Directory& directory) {
    if (!directory.has_custom_domains()) return directory.the_default_domain();
    host_ = cut(head.host, ':').before;
    if (host_.ends_with('.')) host_.pop_back();
    for (char& c : host_) c = to_lower(c);
    const Domain* const domain = directory.domain_serving(host_, base_url_.url().host.text());
    return domain == nullptr ? directory.the_default_domain() : *domain;
  }

  [[nodiscard]] std::optional<std::string_view> link_path(DomainId domain, std::string_view path) const {
    return domain == default_domain ? base_url_.code_in(path) : path.substr(1);
  }

  Future<http::Response> follow_link(std::shared_ptr<const Directory> directory, http::Request request) {
    const Domain& domain = domain_of(request.head(), *directory);
    // Looking for the link brings news of domains too.
    const std::function<bool()> has_moved = [&] {
      return domain_of(request.head(), *accounts_.directory()).id != domain.id;
    };
    const std::string_view path = link_path(domain.domain_id(), request.head().path).value_or("");
    auto response = co_await visitors_.answer(domain, path, request, has_moved);
    if (!response && has_moved()) co_return co_await answer(std::move(request));
    co_return response ? std::move(*response) : method_refusal();
  }

  NodeRole role_;
  const BaseUrl& base_url_;
  Accounts::Reader accounts_;
  VisitorRoutes visitors_;
  const ServicePages& pages_;
  TlsPages& tls_pages_;
  NativeApi& api_;
  std::string host_;
  DomainId last_domain_ = default_domain;
};

class MetricsSite final : public JsonRefusals {
 public:
  MetricsSite(const Metrics& metrics, const ServicePages& pages) : metrics_(metrics), pages_(pages) {}

  bool answer_now(const http::RequestHead& /*head*/, const http::Client& /*client*/,
                  http::Response& /*response*/) override {
    return false;
  }

  Future<http::Response> answer(http::Request request) override {
    const http::RequestHead& head = request.head();
    if (!only_reads(head)) co_return method_refusal();
    if (head.path == "/metrics") co_return metrics_response(metrics_);
    co_return pages_.answer(head.path, head)
        .value_or(error_response({ErrorCode::not_found, "This listener serves /metrics."}));
  }

 private:
  const Metrics& metrics_;
  const ServicePages& pages_;
};

}  // namespace

std::unique_ptr<http::Handler> make_site(NodeRole role, const BaseUrl& base_url, const Accounts& accounts,
                                         VisitorRoutes visitors, const ServicePages& pages,
                                         TlsPages& tls_pages, NativeApi& api) {
  return std::make_unique<Site>(role, base_url, accounts, std::move(visitors), pages, tls_pages, api);
}

std::unique_ptr<http::Handler> make_metrics_site(const Metrics& metrics, const ServicePages& pages) {
  return std::make_unique<MetricsSite>(metrics, pages);
}

}  // namespace linnet::api
