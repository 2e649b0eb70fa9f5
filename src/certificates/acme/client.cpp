#include "certificates/acme/client.hpp"

#include <absl/time/time.h>

#include <thread>

#include "base/crypto/crypto.hpp"
#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::acme {
namespace {

using Steady = std::chrono::steady_clock;

std::string text_of(const Json& value) { return value.string() == nullptr ? "" : *value.string(); }

Json object_in(const http::Reply& reply) { return Json::parse(reply.body).value_or(Json()); }

bool is_problem(const Json& problem, std::string_view type) {
  return text_of(problem["type"]) == fmt::format("urn:ietf:params:acme:error:{}", type);
}

/// What a problem document (RFC 7807) says, as a sentence.
std::string detail_of(const Json& problem, std::string_view otherwise) {
  constexpr std::size_t longest = 500;
  std::string detail = printable(text_of(problem["detail"]).substr(0, longest));
  if (detail.empty()) detail = otherwise;
  return detail.ends_with('.') ? detail : detail + '.';
}

Error refusal_in(const http::Reply& reply) {
  const Json problem = object_in(reply);
  const std::string detail = detail_of(problem, fmt::format("Its answer had the status {}", reply.status));
  if (reply.status >= 500)
    return {ErrorCode::unavailable, "The authority is failing: " + detail, reply.retry_after};
  if (reply.status == 429 || is_problem(problem, "rateLimited"))
    return {ErrorCode::rate_limited, "The authority's rate limit is reached: " + detail,
            reply.retry_after > Seconds(0) ? reply.retry_after : std::chrono::hours(1)};
  return forbidden("The authority refused: {}", detail);
}

std::optional<Instant> parse_http_date(const std::string& text) {
  absl::Time time;
  if (!absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", text, &time, nullptr)) return std::nullopt;
  return Instant(Milliseconds(absl::ToUnixMillis(time)));
}

}  // namespace

Result<http::Reply> Client::send(const std::string& url, std::string body) {
  if (!url.starts_with("https://"))
    return unavailable("The authority named {} where an https URL was due.", quote(url));
  http::OutboundRequest request{.method = body.empty() ? "GET" : "POST",
                                .url = url,
                                .fields = {"User-Agent: " + user_agent_},
                                .body = std::move(body),
                                .goes_direct = false,
                                .timeout = Seconds(15),
                                .most_reply_bytes = std::size_t{1} << 18,
                                .is_given_up = is_stopping_,
                                .ca_file = options_.ca_file,
                                .wanted_fields = {"Date", "Location", "Replay-Nonce"}};
  if (!request.body.empty()) request.fields.emplace_back("Content-Type: application/jose+json");
  Result<http::Reply> reply = http::fetch(request);
  if (!reply)
    return unavailable("The authority at {} cannot be reached: {}.", options_.directory,
                       printable(reply.error().message));
  if (const std::string& nonce = reply->fields["Replay-Nonce"]; !nonce.empty()) nonce_ = printable(nonce);
  return reply;
}

std::string Client::signed_body(const std::string& url, const std::string& payload) {
  const PrivateKey& key = *key_;
  JsonWriter header;
  header.begin_object()
      .name("alg")
      .string("ES256")
      .name("nonce")
      .string(std::exchange(nonce_, ""))
      .name("url")
      .string(printable(url));
  if (account_url_.empty()) {
    header.name("jwk").raw(key.jwk());
  } else {
    header.name("kid").string(account_url_);
  }
  const std::string guarded = to_base64url(header.end_object().take());
  const std::string content = to_base64url(payload);
  return fmt::format(R"({{"protected":"{}","payload":"{}","signature":"{}"}})", guarded, content,
                     to_base64url(key.sign(guarded + '.' + content)));
}

Result<http::Reply> Client::post(const std::string& url, const std::string& payload) {
  constexpr int most_attempts = 30;
  for (int attempt = 1;; ++attempt) {
    if (nonce_.empty()) {
      TRY_ASSIGN(const http::Reply fresh, send(text_of(directory_["newNonce"]), ""));
      if (nonce_.empty()) return refusal_in(fresh);
    }
    TRY_ASSIGN(http::Reply reply, send(url, signed_body(url, payload)));
    if (reply.status / 100 == 2) return reply;
    if (attempt == most_attempts || !is_problem(object_in(reply), "badNonce")) return refusal_in(reply);
  }
}

Result<> Client::read_directory() {
  nonce_.clear();
  TRY_ASSIGN(http::Reply reply, send(options_.directory, ""));
  time_of_day_ = parse_http_date(reply.fields["Date"]);
  if (reply.status >= 500 || reply.status == 429) return refusal_in(reply);
  directory_ = object_in(reply);
  if (text_of(directory_["newOrder"]).empty())
    return unavailable("{} is not an ACME directory. Check tls.acme_directory.", options_.directory);
  return Done{};
}

std::string Client::terms_url() const { return printable(text_of(directory_["meta"]["termsOfService"])); }

bool Client::gives_advice() const { return !text_of(directory_["renewalInfo"]).empty(); }

Result<Client::Advice> Client::advice_for(const std::string& chain) {
  std::string url = text_of(directory_["renewalInfo"]);
  if (!url.ends_with('/')) url += '/';
  TRY_ASSIGN(const http::Reply reply, send(url + renewal_id(chain), ""));
  if (reply.status != 200) return refusal_in(reply);
  const Json advice = object_in(reply);
  const auto start = parse_rfc3339(text_of(advice["suggestedWindow"]["start"]));
  const auto end = parse_rfc3339(text_of(advice["suggestedWindow"]["end"]));
  if (!start || !end || *end <= *start) return unavailable("The authority gave no window for the renewal.");
  return Advice{{*start, *end}, reply.retry_after};
}

Result<bool> Client::sign_in(PrivateKey key) {
  key_ = std::make_unique<const PrivateKey>(std::move(key));
  account_url_.clear();
  const std::vector<std::string> contact(options_.email.empty() ? 0 : 1, "mailto:" + options_.email);
  const std::string contacts = JsonWriter().strings(contact).take();
  TRY_ASSIGN(http::Reply reply,
             post(text_of(directory_["newAccount"]),
                  fmt::format(R"({{"termsOfServiceAgreed":true,"contact":{}}})", contacts)));
  account_url_ = printable(reply.fields["Location"]);
  if (account_url_.empty()) return unavailable("The authority named no account.");
  const bool is_new = reply.status == 201;
  // Certificates matter more than a changed address.
  if (!is_new && !contact.empty() && object_in(reply)["contact"].text() != contacts)
    std::ignore = post(account_url_, fmt::format(R"({{"contact":{}}})", contacts));
  return is_new;
}

Result<Client::Order> Client::place(const std::string& host, const std::string& old_chain) {
  const std::string replaced = gives_advice() ? renewal_id(old_chain) : "";
  JsonWriter out;
  out.begin_object().name("identifiers").begin_array();
  out.begin_object().name("type").string("dns").name("value").string(host).end_object().end_array();
  if (!replaced.empty()) out.name("replaces").string(replaced);
  Result<http::Reply> reply = post(text_of(directory_["newOrder"]), out.end_object().take());
  // The old one may be another account's, or an order that failed may have claimed to replace it.
  if (!reply && reply.error().code == ErrorCode::forbidden && !replaced.empty()) return place(host, "");
  TRY(reply);
  return Order{host, reply->fields["Location"], object_in(*reply)};
}

Result<Json> Client::wait_while(const std::string& url, std::string_view passing, SteadyTime deadline) {
  constexpr Milliseconds step(100);
  constexpr Milliseconds longest_pause(3000);
  for (Milliseconds pause = step;; pause = std::min(pause * 2, longest_pause)) {
    const Result<http::Reply> reply = post(url, "");
    if (!reply && reply.error().code != ErrorCode::unavailable) return reply.error();
    if (Json object = reply ? object_in(*reply) : Json(); reply && text_of(object["status"]) != passing)
      return object;
    const Seconds wanted = reply ? reply->retry_after : reply.error().retry_after;
    const SteadyTime next = Steady::now() + std::max<Milliseconds>(pause, std::min(wanted, Seconds(30)));
    while (Steady::now() < next && !is_stopping_()) std::this_thread::sleep_for(step);
    if (next > deadline || is_stopping_())
      return reply ? unavailable("The authority did not finish the order in time.") : reply.error();
  }
}

Result<> Client::authorize(const std::string& url, const Publish& publish, SteadyTime deadline) {
  const auto challenge_in = [](const Json& authorization) {
    for (const Json& challenge : authorization["challenges"].items()) {
      if (text_of(challenge["type"]) == "http-01") return challenge;
    }
    return Json();
  };
  TRY_ASSIGN(const http::Reply reply, post(url, ""));
  Json authorization = object_in(reply);
  if (text_of(authorization["status"]) == "pending") {
    const Json challenge = challenge_in(authorization);
    const std::string token = text_of(challenge["token"]);
    if (token.empty()) return forbidden("The authority offers no HTTP-01 challenge for this host.");
    TRY(publish(token, token + '.' + to_base64url(sha256(key_->jwk()))));
    if (text_of(challenge["status"]) == "pending") TRY(post(text_of(challenge["url"]), "{}"));
    TRY_ASSIGN(authorization, wait_while(url, "pending", deadline));
  }
  if (text_of(authorization["status"]) == "valid") return Done{};
  return forbidden("The authority could not validate the host: {}",
                   detail_of(challenge_in(authorization)["error"], "It gave no cause"));
}

Result<Client::Issued> Client::fulfil(const Order& order, const Publish& publish) {
  const SteadyTime deadline = Steady::now() + Seconds(100);
  for (const Json& url : order.fields["authorizations"].items())
    TRY(authorize(text_of(url), publish, deadline));
  TRY(wait_while(order.url, "pending", deadline));

  const PrivateKey key = PrivateKey::generate();
  TRY(post(text_of(order.fields["finalize"]),
           fmt::format(R"({{"csr":"{}"}})", to_base64url(key.request_for(order.host)))));
  TRY_ASSIGN(const Json finished, wait_while(order.url, "processing", deadline));
  if (text_of(finished["status"]) != "valid")
    return forbidden("The authority issued no certificate: {}",
                     detail_of(finished["error"], "It gave no cause"));
  TRY_ASSIGN(http::Reply chain, post(text_of(finished["certificate"]), ""));
  return Issued{std::move(chain.body), key.pem()};
}

}  // namespace linnet::acme
