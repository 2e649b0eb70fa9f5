#include "usecases/visits/targeting.hpp"

#include <fmt/ranges.h>

#include <array>

#include "base/crypto/crypto.hpp"
#include "links/model/rules.hpp"

namespace linnet {

namespace {

/// A target's query, from its ?, without the campaign's parameters that the visitor's query has too.
std::string without_replaced(std::string_view own_query, std::string_view query) {
  constexpr auto replaceable = std::to_array<std::string_view>(
      {"utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"});
  if (!contains(own_query, "utm_") || !contains(query, "utm_")) return std::string(own_query);
  const auto name_in = [](std::string_view pair) { return cut(pair, '=').before; };
  const std::vector<std::string_view> brought = split(query, '&');
  std::vector<std::string_view> kept = split(own_query.substr(1), '&');
  std::erase_if(kept, [&](std::string_view pair) {
    return std::ranges::count(replaceable, name_in(pair)) > 0 &&
           std::ranges::count(brought, name_in(pair), name_in) > 0;
  });
  return fmt::format("?{}", fmt::join(kept, "&"));
}

}  // namespace

Choice choose_target(const DestinationView& destination, const OptionsView& options,
                     const VisitorTraits& visitor, Instant now, Countries& countries) {
  const std::string_view agent = visitor.user_agent.substr(0, 512);
  const IpAddress& address = visitor.address;
  std::optional<std::string_view> country;
  std::optional<std::string_view> device;
  const auto is_from = [&](std::string_view list) {
    if (!country) country = countries.of(address);
    return lists(list, *country);
  };
  const auto is_on = [&](std::string_view list) {
    if (!device) device = device_of(agent);
    return lists(list, *device);
  };
  const auto met = options.find_rule([&](const auto& rule) {
    return rule.from <= now && now < rule.until &&
           (rule.languages.empty() || lists_language(rule.languages, visitor.accept_language)) &&
           (rule.systems.empty() || lists_system(rule.systems, agent)) &&
           (rule.devices.empty() || is_on(rule.devices)) &&
           (rule.countries.empty() || is_from(rule.countries));
  });
  if (met) return {met->target};

  std::uint64_t total = 0;
  options.find_variant([&](const auto& variant) {
    total += variant.weight;
    return false;
  });
  if (total == 0) return {destination.target};
  // A share of the total, so that a change of weights moves as few visitors as it can.
  const std::string_view address_bytes(reinterpret_cast<const char*>(address.bytes.data()),
                                       address.bytes.size());
  const std::uint64_t hash =
      quick_hash(agent, quick_hash(address_bytes, static_cast<std::uint64_t>(destination.link.id)));
  const std::uint64_t point = (hash >> 32) * total >> 32;
  std::uint64_t reached = 0;
  const auto chosen =
      options.find_variant([&](const auto& variant) { return (reached += variant.weight) > point; });
  return {chosen ? chosen->target : destination.target, true};
}

std::string forward(std::string_view target, std::string_view path, std::string_view query) {
  if (query == "qr" || query.starts_with("qr&")) query = cut(query, '&').after;
  const std::string_view fragment = target.substr(std::min(target.find('#'), target.size()));
  target.remove_suffix(fragment.size());
  const std::size_t query_start = std::min(target.find('?'), target.size());
  const std::string own_query = without_replaced(target.substr(query_start), query);
  target = target.substr(0, query_start);
  if (target.ends_with('/') && !path.empty()) path.remove_prefix(1);

  std::string url(target);
  url.append(percent_encode(path, can_be_forwarded)).append(own_query);
  if (!query.empty() && own_query != "?" && !own_query.ends_with('&')) url += own_query.empty() ? '?' : '&';
  return url.append(percent_encode(query, can_be_forwarded)).append(fragment);
}

}  // namespace linnet
