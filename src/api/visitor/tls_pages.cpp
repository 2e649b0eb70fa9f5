#include "api/visitor/tls_pages.hpp"

#include "accounts/rules/domains.hpp"
#include "api/responses.hpp"
#include "base/system/file.hpp"
#include "base/text/unicode.hpp"
#include "http/request.hpp"

namespace linnet::api {
namespace {

constexpr std::string_view challenges = "/.well-known/acme-challenge/";

bool is_token_character(char c) { return is_alphanumeric(c) || c == '-' || c == '_'; }

http::Response plain_response(std::string text) {
  http::Response response(200, "text/plain", std::move(text));
  response.forbid_caching_by_default();
  return response;
}

}  // namespace

TlsPages::TlsPages(const Accounts& accounts, CertificateBook& book, const HostProbe& probe,
                   std::string webroot)
    : accounts_(accounts), book_(book), probe_(probe), webroot_(std::move(webroot)) {
  if (!webroot_.empty()) reader_.emplace("acme", 1);
}

std::optional<Future<http::Response>> TlsPages::answer(const http::Request& request) {
  const http::RequestHead& head = request.head();
  if (head.path == "/.well-known/linnet/domain") return ready(tell_whether_ours(head.query));
  if (probe_.is_asked_by(head.path)) return ready(plain_response(probe_.answer(request)));
  if (!head.path.starts_with(challenges)) return std::nullopt;
  const std::string_view token = head.path.substr(challenges.size());
  if (token.empty() || !std::ranges::all_of(token, is_token_character)) return std::nullopt;
  return answer_challenge(to_lower(cut(head.host, ':').before), std::string(token));
}

Future<http::Response> TlsPages::answer_challenge(std::string host, std::string token) {
  std::string proof = co_await book_.proof_for(std::move(host), token);
  if (proof.empty() && reader_) {
    const auto reading =
        run_on(*reader_, [&] { return read_text_file(fmt::format("{}{}{}", webroot_, challenges, token)); });
    proof = (co_await reading).value_or("");
  }
  if (!proof.empty()) co_return plain_response(std::move(proof));
  co_return error_response(make_error(ErrorCode::not_found, "There is no such challenge{}.",
                                      reader_ ? " in tls.acme_webroot" : ""));
}

http::Response TlsPages::tell_whether_ours(std::string_view query) const {
  const std::vector<http::Parameter> parameters = http::parse_query(query);
  const auto given = std::ranges::find(parameters, "domain", &http::Parameter::name);
  if (given == parameters.end()) return error_response(invalid("Name the host with ?domain=."));
  const std::string host = check_host_name(printable(given->value)).value_or(to_lower(given->value));
  if (host == book_.base_host() || accounts_.directory()->domain_serving(host, book_.base_host()) != nullptr)
    return json_response(200, R"({"status":"ok"})");
  return error_response(
      make_error(ErrorCode::not_found, "{} is not one of this service's domains.", quote(host)));
}

}  // namespace linnet::api
