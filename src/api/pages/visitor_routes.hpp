#pragma once

#include <string>
#include <string_view>

#include "clicks/click_pipeline.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "resolve/redirect_policy.hpp"
#include "resolve/resolver.hpp"

namespace linnet::api {

/// Answers visitors who follow a link. Each HTTP thread has its own.
class VisitorRoutes {
 public:
  VisitorRoutes(Resolver& resolver, ClickPipeline& clicks, const RedirectPolicy& policy,
                LetterCase letter_case, const Clock& clock, Metrics& metrics);

  /// `code` is the request's path past the base and its slash, not yet decoded. False if it is not cached.
  bool answer_from_cache(std::string_view code, const http::RequestHead& head, const http::Client& client,
                         http::Response& response);

  /// The request must outlive the answer.
  Future<http::Response> answer(std::string_view code, const http::Request& request);

 private:
  std::string_view key_for(std::string_view code);
  void follow(const DestinationView& destination, const http::RequestHead& head, const http::Client& client,
              Instant now, http::Response& response);

  Resolver& resolver_;
  Resolver::Reader cache_;
  ClickPipeline::Recorder& clicks_;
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
