#include <map>
#include <set>

#include "backends/google/google_call.hpp"
#include "backends/google/threat_sources.hpp"
#include "base/bytes/varint.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "links/targets/host_lists.hpp"
#include "safety/checks/reputation.hpp"

namespace linnet::google {
namespace {

constexpr std::size_t prefix_size = 4;
/// Full hashes that the service lists, each with its threat.
using Threats = std::map<std::string, ThreatFinding>;

/// A field of a protocol buffer: a number, or bytes.
struct Field {
  std::uint64_t tag = 0;
  std::uint64_t number = 0;
  std::string_view bytes;
};

/// Splits a protocol buffer into its fields, or returns nothing if it is malformed. The service answers only
/// in that format, with four small messages.
std::optional<std::vector<Field>> fields_of(std::string_view message) {
  std::vector<Field> fields;
  VarintReader in(message);
  while (!in.at_end() && !in.failed()) {
    const std::uint64_t key = in.read();
    Field& field = fields.emplace_back(key >> 3);
    switch (key & 7) {
      case 0: field.number = in.read(); break;
      case 1: in.read_bytes(8); break;
      case 2: field.bytes = in.read_text(); break;
      case 5: in.read_bytes(4); break;
      default: return std::nullopt;
    }
  }
  return in.failed() ? std::nullopt : std::optional(fields);
}

std::vector<Field> parts_of(const Field& field) {
  return fields_of(field.bytes).value_or(std::vector<Field>());
}

/// The name of the threat in a hash's detail. Empty if its type is unknown or it has an attribute, since in
/// either case no page is to be warned of.
std::string_view threat_in(const Field& detail) {
  constexpr auto names = std::to_array<std::string_view>(
      {"", "MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE", "POTENTIALLY_HARMFUL_APPLICATION"});
  std::string_view threat;
  for (const Field& field : parts_of(detail)) {
    if (field.tag == 1 && field.number < names.size()) threat = names.at(field.number);
    if (field.tag == 2) return "";
  }
  return threat;
}

void add_full_hash(const Field& full_hash, Threats& threats) {
  std::string_view hash;
  std::string_view threat;
  for (const Field& field : parts_of(full_hash)) {
    if (field.tag == 1) hash = field.bytes;
    if (field.tag == 2 && threat.empty()) threat = threat_in(field);
  }
  if (!threat.empty()) threats.emplace(hash, ThreatFinding{ScanResult::unsafe, std::string(threat)});
}

class SafeBrowsing {
 public:
  explicit SafeBrowsing(const ScanOptions& options)
      : url_(fmt::format("{}/v5/hashes:search?key={}",
                         options.url.empty() ? "https://safebrowsing.googleapis.com" : options.url,
                         percent_encode(options.api_key, is_unreserved))) {}

  Result<std::vector<ThreatFinding>> check(std::span<const std::string> urls, Deadline deadline) {
    // The service takes 1000, but they would not fit in a URL.
    constexpr std::size_t prefixes_at_once = 200;
    std::vector<std::vector<std::string>> hashes;
    std::set<std::string> unknown;
    Threats threats;
    for (const std::string& url : urls) {
      for (std::string& hash : hashes.emplace_back(expressions_of(url))) {
        hash = sha256(hash);
        const std::optional<Threats> known = cache_.find(hash.substr(0, prefix_size));
        if (known) threats.insert(known->begin(), known->end());
        if (!known) unknown.insert(hash.substr(0, prefix_size));
      }
    }
    const std::vector<std::string> prefixes(unknown.begin(), unknown.end());
    for (std::size_t first = 0; first < prefixes.size(); first += prefixes_at_once) {
      TRY_ASSIGN(const auto found, search(std::span(prefixes).subspan(
                                              first, std::min(prefixes_at_once, prefixes.size() - first)),
                                          deadline));
      threats.insert(found.begin(), found.end());
    }

    std::vector<ThreatFinding> findings(urls.size());
    for (std::size_t i = 0; i < urls.size(); ++i) {
      for (const std::string& hash : hashes[i]) {
        if (threats.contains(hash)) findings[i] = threats.at(hash);
      }
    }
    return findings;
  }

 private:
  Result<Threats> search(std::span<const std::string> prefixes, Deadline deadline) {
    std::string url = url_;
    for (const std::string& prefix : prefixes)
      url += "&hashPrefixes=" + percent_encode(to_base64(prefix), is_unreserved);
    TRY_ASSIGN(const auto reply, get(url, deadline));
    const auto fields = fields_of(reply.body);
    if (reply.status != 200 || !fields) return unavailable("its answer cannot be read");

    Threats threats;
    Seconds span{0};
    for (const Field& field : *fields) {
      if (field.tag == 1) add_full_hash(field, threats);
      for (const Field& part : parts_of(field)) {
        if (field.tag == 2 && part.tag == 1)
          span = Seconds(std::min<std::uint64_t>(part.number, longest_verdict.count()));
      }
    }
    for (auto& [hash, finding] : threats) finding.holds_until = std::chrono::steady_clock::now() + span;
    // The cache lifetime applies to every prefix that was asked for, even one with no threat.
    for (const std::string& prefix : prefixes) {
      Threats its;
      std::ranges::copy_if(threats, std::inserter(its, its.end()),
                           [&](const auto& one) { return one.first.starts_with(prefix); });
      cache_.keep(prefix, std::move(its), span);
    }
    return threats;
  }

  std::string url_;
  AnswerCache<Threats> cache_;
};

}  // namespace

std::vector<std::string> expressions_of(std::string_view url) {
  constexpr std::size_t most_parts = 4;
  std::string host(host_of(url));
  host.erase(std::ranges::unique(host, [](char a, char b) { return a == '.' && b == '.'; }).begin(),
             host.end());
  host.erase(0, host.find_first_not_of('.'));
  std::set<std::string> hosts{host};
  const std::size_t shortest = registrable_domain(host).size();
  for (std::size_t size = shortest; size < host.size() && hosts.size() <= most_parts; ++size) {
    if (host[host.size() - size - 1] == '.') hosts.insert(host.substr(host.size() - size));
  }

  const std::string whole = canonical_path(url);
  const std::string_view path = cut(whole, '?').before;
  std::set<std::string_view> paths{whole, path};
  for (std::size_t slash = 0, count = 0; slash != std::string_view::npos && count < most_parts;
       slash = path.find('/', slash + 1), ++count)
    paths.insert(path.substr(0, slash + 1));

  std::vector<std::string> expressions;
  for (const std::string& one : hosts) {
    for (const std::string_view rest : paths) expressions.push_back(one + std::string(rest));
  }
  return expressions;
}

ThreatSource safe_browsing(const ScanOptions& options) {
  return std::bind_front(&SafeBrowsing::check, std::make_shared<SafeBrowsing>(options));
}

}  // namespace linnet::google
