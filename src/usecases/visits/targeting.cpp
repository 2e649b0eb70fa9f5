#include "usecases/visits/targeting.hpp"

#include "base/crypto/crypto.hpp"
#include "links/model/rules.hpp"

namespace linnet {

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
  const std::string_view own_query = target.substr(std::min(target.find('?'), target.size()));
  target.remove_suffix(own_query.size());
  if (target.ends_with('/') && !path.empty()) path.remove_prefix(1);

  std::string url(target);
  url.append(percent_encode(path, can_be_forwarded)).append(own_query);
  if (!query.empty() && own_query != "?" && !own_query.ends_with('&')) url += own_query.empty() ? '?' : '&';
  return url.append(percent_encode(query, can_be_forwarded)).append(fragment);
}

}  // namespace linnet
