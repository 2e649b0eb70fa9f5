#include "clicks/enrich/enricher.hpp"

#include "base/text/unicode.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {
namespace {

/// A URL up to where its path starts.
std::string_view origin_in(std::string_view url) {
  const std::size_t slashes = url.find('/');
  return slashes == std::string_view::npos ? url : url.substr(0, url.find('/', slashes + 2));
}

std::string referrer_label(std::string_view origin) {
  constexpr std::size_t longest_host = 253;
  if (origin.empty()) return "direct";
  // Whatever the scheme, since Android names an app as android-app://com.example.
  const std::size_t slashes = origin.find("://");
  const std::string_view authority = slashes == std::string_view::npos ? origin : origin.substr(slashes + 3);
  if (authority.starts_with('/') || !is_utf8(authority) || has_control_character(authority)) return "";
  const auto url = WebUrl::parse("https://" + std::string(authority));
  if (!url || url->host.text().size() > longest_host) return "";
  // A referrer that is an IP address is not stored, since it may be the visitor's own.
  if (url->host.address()) return "(address)";
  const std::string host(url->host.without_final_dots());
  // "direct" and "unknown" have their own meanings among referrers, so a host of that name gets a final dot.
  return host == "direct" || host == "unknown" ? host + '.' : host;
}

std::string source_label(std::string_view encoded) { return as_label(form_decode(encoded)); }

Visitor visitor_of(const IpAddress& address, std::uint64_t agent, const SipKey& key) {
  std::array<unsigned char, sizeof address.bytes + sizeof agent> both{};
  std::ranges::copy(address.bytes, both.begin());
  for (std::size_t i = 0; i < sizeof agent; ++i)
    both[sizeof address.bytes + i] = static_cast<unsigned char>(agent >> (8 * i));
  return Visitor{std::max(static_cast<std::uint32_t>(siphash(key, both)), 1U)};
}

}  // namespace

std::string as_label(std::string_view text) {
  constexpr std::size_t most = 100;
  return std::string(trim(to_utf8(code_points(printable(trim(text))).substr(0, most))));
}

Click Enricher::enrich(const Visit& visit, const SipKey& key) {
  const KnownAgent agent = agent_of(visit.user_agent);
  Click click{visit.link, visit.at, 1, {}, agent.bot_kind != Label{}, {}, agent.gaps};
  const Place place = cities_.of(visit.address);
  click.traits[Trait::country] = place.country != Label{} ? place.country : country_of(visit.address);
  click.traits[Trait::region] = place.region;
  click.traits[Trait::city] = place.city;
  click.traits[Trait::referrer] = remembered(referrers_, origin_in(visit.referrer), referrer_label);
  click.traits[Trait::device] = agent.device;
  click.traits[Trait::browser] = agent.browser;
  click.traits[Trait::system] = agent.system;
  if (!visit.source.empty()) click.traits[Trait::source] = remembered(sources_, visit.source, source_label);
  if (!visit.variant.empty()) click.traits[Trait::variant] = labels_.of(visit.variant);
  if (!visit.campaign.empty()) {
    const Campaign& campaign = campaign_of(visit.campaign);
    for (std::size_t i = 0; i < campaign.size(); ++i) click.traits[campaign_traits[i]] = campaign[i];
  }
  click.traits[Trait::bot_kind] = agent.bot_kind;
  if (click.is_bot) return click;

  click.visitor = visitor_of(visit.address, agent.fingerprint, key);
  if (rules_.finds_scanners && scanners_.is_scanner(visit, static_cast<std::uint32_t>(click.visitor))) {
    click.is_bot = true;
    click.visitor = {};
    click.traits[Trait::device] = labels_.of("bot");
    click.traits[Trait::bot_kind] = labels_.of("scanner");
  }
  return click;
}

void Enricher::start_batch() {
  constexpr std::size_t most_remembered = 25'000;
  constexpr std::size_t most_labels = 100'000;
  constexpr std::size_t allowance_of_batch = 500;
  allowance_ = std::min(allowance_ + allowance_of_batch, most_allowance);
  cities_.follow_files();
  if (agents_.size() + referrers_.size() + sources_.size() + campaigns_.size() < most_remembered &&
      labels_.size() < most_labels)
    return;
  agents_.clear();
  referrers_.clear();
  sources_.clear();
  campaigns_.clear();
  cities_.forget();
  countries_ = {};
  labels_ = Labels();
}

Label Enricher::country_of(const IpAddress& address) {
  const std::string_view code = rules_.countries.of(address);
  std::optional<Label>& known =
      countries_.at(code.empty() ? letters * letters : (code[0] - 'A') * letters + (code[1] - 'A'));
  if (!known) known = labels_.of(code);
  return *known;
}

const Enricher::Campaign& Enricher::campaign_of(std::string_view query) {
  const auto [entry, is_new] = campaigns_.try_emplace(quick_hash(query, seed_));
  if (!is_new) return entry->second;
  for (std::size_t i = 0; i < campaign_traits.size(); ++i) {
    for (std::string_view rest = query; !rest.empty(); rest = cut(rest, '&').after) {
      const auto [name, value] = cut(cut(rest, '&').before, '=');
      if (name != trait_names[campaign_traits[i]]) continue;
      entry->second[i] = labels_.of(source_label(value));
      break;
    }
  }
  return entry->second;
}

Enricher::KnownAgent Enricher::agent_of(std::string_view user_agent) {
  const std::uint64_t hash = quick_hash(user_agent, seed_);
  if (const auto known = agents_.find(hash); known != agents_.end()) return known->second;
  if (allowance_ == 0) {
    const Label other = labels_.of(other_values);
    return {quick_hash(user_agent),
            other,
            other,
            other,
            labels_.of(rules_.agents->bot_kind_of(user_agent)),
            gap::shed};
  }
  --allowance_;
  const Agent agent = rules_.agents->read(user_agent);
  return agents_[hash] = {quick_hash(user_agent), labels_.of(as_label(agent.browser)),
                          labels_.of(as_label(agent.system)), labels_.of(agent.device),
                          labels_.of(agent.bot_kind)};
}

Label Enricher::remembered(absl::flat_hash_map<std::uint64_t, Label>& known, std::string_view text,
                           std::string (*read)(std::string_view)) {
  const auto [entry, is_new] = known.try_emplace(quick_hash(text, seed_));
  if (is_new) entry->second = labels_.of(read(text));
  return entry->second;
}

}  // namespace linnet
