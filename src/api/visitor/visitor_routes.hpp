#pragma once

#include <string>
#include <string_view>

#include "accounts/records.hpp"
#include "api/visitor/link_notices.hpp"
#include "clicks/capture/click_pipeline.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "links/link_service.hpp"
#include "resolve/redirect_policy.hpp"
#include "resolve/resolver.hpp"
#include "resolve/spellings.hpp"

namespace linnet::api {

/// Answers visitors who follow a link. Each HTTP thread has its own.
class VisitorRoutes {
 public:
  VisitorRoutes(Resolver& resolver, ClickPipeline& clicks, LinkService& links, Passwords& passwords,
                VisitorGuard guard, Countries countries, const RedirectPolicy& policy, LetterCase letter_case,
                const Clock& clock, Metrics& metrics);

  /// `path` is the request's, past the base and its slash, and not yet decoded. False unless it is a cached
  /// link's code, and that link redirects with nothing to wait for.
  bool answer_from_cache(const Domain& domain, std::string_view path, const http::RequestHead& head,
                         const http::Client& client, http::Response& response);

  /// For paths that `answer_from_cache` is likely to get next, as Resolver::Reader's are.
  void expect(DomainId domain, std::string_view path) { cache_.expect(domain, key_for(path)); }
  void fetch_expected() { cache_.fetch_expected(); }

  /// The arguments must outlive the answer. Nothing for a POST that no form of ours could have sent, or for
  /// an unknown code if the host `has_moved` to another domain meanwhile.
  Future<std::optional<http::Response>> answer(const Domain& domain, std::string_view path,
                                               http::Request& request,
                                               const std::function<bool()>& has_moved);

  std::optional<http::Response> answer_root(const Domain& domain) { return root_response(domain, guard_); }

 private:
  struct Found {
    Destination destination;
    Spelling spelling;
  };

  /// What a button or a password form sent. A GET has only a referrer.
  struct Form {
    std::string referrer;
    std::string nonce;
    std::string password;
    std::string proof;
  };

  /// A visit that is let through.
  struct Passage {
    const http::RequestHead& head;
    const http::Client& client;
    Instant now;
    std::string_view referrer;
    std::string_view rest;
    /// Whether it is the same form again, whose click was counted the first time.
    bool is_repeat = false;
  };

  std::string_view key_for(std::string_view code);
  Future<Result<std::optional<Found>>> find(DomainId domain, std::string_view path);
  bool is_at_hand(DomainId domain, std::string_view path);
  Future<std::optional<http::Response>> follow(const Found& found, const Detour& detour,
                                               http::Request& request);
  Future<http::Response> guard(const Found& found, const Detour& detour, http::Request& request,
                               LinkStatus status);
  Future<std::optional<http::Response>> check_password(const DestinationView& destination,
                                                       const http::Request& request, const Form& form);
  Future<bool> may_be_unattended(const http::Request& request);
  void redirect(const DestinationView& destination, const Passage& passage, http::Response& response);
  /// The first half of that. Gives the target if a split chose it.
  std::string_view write_redirect(const DestinationView& destination, const Passage& passage,
                                  http::Response& response);
  void count_redirect(const DestinationView& destination, const Passage& passage, std::string_view variant);

  Resolver& resolver_;
  Resolver::Reader cache_;
  ClickPipeline& pipeline_;
  ClickPipeline::Recorder& clicks_;
  LinkService& links_;
  Passwords& passwords_;
  VisitorGuard guard_;
  Countries countries_;
  RedirectPolicy policy_;
  LetterCase letter_case_;
  const Clock& clock_;
  Meter& redirected_;
  Meter& refused_;
  Meter& unknown_;
  Meter& failed_;
  std::string key_;
};

}  // namespace linnet::api
