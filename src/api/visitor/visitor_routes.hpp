#pragma once

#include "api/visitor/link_notices.hpp"
#include "clicks/enrich/countries.hpp"
#include "resolve/redirect_policy.hpp"
#include "usecases/visits/open_guarded_link.hpp"

namespace linnet::api {

/// Turns the use cases' decisions about a visit into responses, and records its click. A path is the
/// request's, past the base and its slash, and not yet decoded. Each HTTP thread has its own.
class VisitorRoutes {
 public:
  /// What all threads share. All of it must outlive the routes.
  struct Parts {
    OpenGuardedLink& guarded_links;
    ClickPipeline& clicks;
    RedirectPolicy policy;
    NoticeLinks notice_links;
    const Clock& clock;
  };

  VisitorRoutes(FollowLink follow_link, Countries countries, const Parts& parts, Metrics& metrics);

  /// False unless the path is a cached link's code, and that link redirects with nothing to wait for.
  bool answer_from_cache(const Domain& domain, std::string_view path, const http::RequestHead& head,
                         const http::Client& client, http::Response& response);
  /// For paths that `answer_from_cache` is likely to get next.
  void expect(DomainId domain, std::string_view path) { follow_link_.expect(domain, path); }
  void fetch_expected() { follow_link_.fetch_expected(); }

  /// The arguments must outlive the answer. Nothing for a POST that no form of ours could have sent, or for
  /// an unknown code if the host `has_moved` to another domain meanwhile.
  Future<std::optional<http::Response>> answer(const Domain& domain, std::string_view path,
                                               http::Request& request,
                                               const std::function<bool()>& has_moved);

  std::optional<http::Response> answer_root(const Domain& domain) {
    return root_response(domain, follow_link_.guard());
  }

 private:
  /// A visit that is let through.
  struct Passage {
    const http::RequestHead& head;
    const http::Client& client;
    Instant now;
    std::string_view referrer;
    std::string_view query;
    std::string_view rest;
    /// Whether it is the same form again, whose click was counted the first time.
    bool is_repeat = false;
  };

  /// Where a visitor was sent. The views last until the next redirect, or as long as the link.
  struct Sent {
    std::string_view location;
    /// The target, if a split chose it.
    std::string_view variant;
  };

  Future<std::optional<http::Response>> follow(const FoundLink& found, const Detour& detour,
                                               http::Request& request);
  Future<http::Response> open_guarded(const FoundLink& found, const Detour& detour, http::Request& request,
                                      LinkStatus status);
  void redirect(const DestinationView& destination, const Passage& passage, http::Response& response);
  /// The first half of that.
  Sent write_redirect(const DestinationView& destination, const Passage& passage, http::Response& response);
  void count_redirect(const DestinationView& destination, const Passage& passage, const Sent& sent);

  FollowLink follow_link_;
  Countries countries_;
  Parts parts_;
  ClickPipeline::Recorder& clicks_;
  Meter& redirected_;
  Meter& refused_;
  Meter& unknown_;
  Meter& failed_;
  std::string forwarded_;
  std::string campaign_;
};

}  // namespace linnet::api
