// Targets, and the patterns that block them.

#include "backends/google/threat_sources.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "fuzz/fuzzers.hpp"
#include "links/targets/host_lists.hpp"

namespace linnet::fuzz {

void targets(std::string_view input) {
  static const TargetPolicy policy{.schemes = {"http", "https", "mailto", "myapp"}};
  static const std::array own{WebUrl::parse("https://sho.rt/s/").value()};
  std::ignore = parse_pattern(input);

  const Result<TargetUrl> target = TargetUrl::check(input, policy, own);
  if (!target) return require(is_utf8(target.error().message), "a message is UTF-8");
  const std::string& text = target->text();
  require(std::ranges::all_of(text, is_visible) && text.size() <= policy.max_length, "a target fits a field");
  require(std::ranges::count(policy.schemes, scheme_of(text)) == 1, "a target has an allowed scheme");
  require(TargetUrl::check(text, policy, own) == target.value(), "a stored target is accepted as it is");
  if (!text.starts_with("http")) return;

  const Result<WebUrl> url = WebUrl::parse(text);
  require(url && url->host.text().starts_with(host_of(text)), "block lists see the host that browsers do");
  const std::optional<IpAddress> address = url->host.address();
  require(!address || !address->is_private(), "a target is not private");
  HostLists lists;
  if (const auto pattern = parse_pattern(text)) lists.add(*pattern, true);
  require(lists.empty() || lists.match(text).blocks, "a target that is given as a pattern is blocked");
  std::ignore = google::expressions_of(text);
  std::ignore = imitates_latin(url->host.text());
}

}  // namespace linnet::fuzz
