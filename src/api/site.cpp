#include "api/site.hpp"

#include "api/errors.hpp"
#include "links/reserved_codes.hpp"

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
  Site(const BaseUrl& base_url, VisitorRoutes visitors, const ServicePages& pages, NativeApi& api)
      : base_url_(base_url), visitors_(std::move(visitors)), pages_(pages), api_(api) {}

  /// No link has a route as its code, so the cache can be asked before anything is routed.
  bool answer_now(const http::RequestHead& head, const http::Client& client,
                  http::Response& response) override {
    const auto code = base_url_.code_in(head.path);
    return code && only_reads(head) && visitors_.answer_from_cache(*code, head, client, response);
  }

  Future<http::Response> answer(http::Request request) override {
    const std::string path = base_url_.route_path(request.head().path);
    if (auto page = pages_.answer(path, request.head()))
      return ready(only_reads(request.head()) ? std::move(*page) : method_refusal());
    if (is_route(path.substr(1))) return api_.answer(std::move(request));
    if (!only_reads(request.head())) return ready(method_refusal());
    return follow_link(std::move(request));
  }

 private:
  Future<http::Response> follow_link(http::Request request) {
    co_return co_await visitors_.answer(base_url_.code_in(request.head().path).value_or(""), request);
  }

  const BaseUrl& base_url_;
  VisitorRoutes visitors_;
  const ServicePages& pages_;
  NativeApi& api_;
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

std::unique_ptr<http::Handler> make_site(const BaseUrl& base_url, VisitorRoutes visitors,
                                         const ServicePages& pages, NativeApi& api) {
  return std::make_unique<Site>(base_url, std::move(visitors), pages, api);
}

std::unique_ptr<http::Handler> make_metrics_site(const Metrics& metrics, const ServicePages& pages) {
  return std::make_unique<MetricsSite>(metrics, pages);
}

}  // namespace linnet::api
