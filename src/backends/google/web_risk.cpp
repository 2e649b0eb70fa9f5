#include "backends/google/google_call.hpp"
#include "backends/google/threat_sources.hpp"
#include "base/crypto/crypto.hpp"
#include "base/json/json.hpp"
#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::google {
namespace {

class WebRisk {
 public:
  explicit WebRisk(const ScanOptions& options)
      : url_(fmt::format("{}/v1/"
                         "uris:search?key={}&threatTypes=MALWARE&threatTypes=SOCIAL_ENGINEERING&threatTypes="
                         "UNWANTED_SOFTWARE&uri=",
                         options.url.empty() ? "https://webrisk.googleapis.com" : options.url,
                         percent_encode(options.api_key, is_unreserved))) {}

  Result<std::vector<ThreatFinding>> check(std::span<const std::string> urls, Deadline deadline) {
    std::vector<ThreatFinding> findings;
    for (const std::string& url : urls) {
      TRY_ASSIGN(const ThreatFinding finding, search(url, deadline));
      findings.push_back(finding);
    }
    return findings;
  }

 private:
  Result<ThreatFinding> search(const std::string& url, Deadline deadline) {
    // How long a clean verdict is cached: long enough that a batch which ran out of time goes on from where
    // it was, and is not paid for twice.
    constexpr Seconds lifetime{1800};
    constexpr std::size_t longest = 4000;
    if (const std::optional<ThreatFinding> known = cache_.find(digest(url))) return *known;
    TRY_ASSIGN(const auto reply,
               get(url_ + percent_encode(cut(url, '#').before.substr(0, longest), is_unreserved), deadline));
    const Result<Json> answer = Json::parse(reply.body);
    if (!answer || answer->object() == nullptr) return unavailable("its answer cannot be read");

    ThreatFinding finding{reply.status == 200 ? ScanResult::clean : ScanResult::failed};
    Seconds span = lifetime;
    const Json& threat = (*answer)["threat"];
    if (const Json::Array* const types = threat["threatTypes"].array(); types != nullptr && !types->empty()) {
      const std::string* const expiry = threat["expireTime"].string();
      if (const auto time = expiry == nullptr ? std::nullopt : parse_rfc3339(*expiry))
        span =
            std::clamp(std::chrono::floor<Seconds>(*time - SystemClock().now()), Seconds(0), longest_verdict);
      finding = {ScanResult::unsafe,
                 types->front().string() == nullptr ? "" : printable(*types->front().string()),
                 std::chrono::steady_clock::now() + span};
    }
    cache_.keep(digest(url), finding, span);
    return finding;
  }

  std::string url_;
  AnswerCache<ThreatFinding> cache_;
};

}  // namespace

ThreatSource web_risk(const ScanOptions& options) {
  return std::bind_front(&WebRisk::check, std::make_shared<WebRisk>(options));
}

}  // namespace linnet::google
