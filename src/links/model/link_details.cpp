#include "links/model/link_details.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/model/rules.hpp"

namespace linnet {
namespace {

constexpr std::size_t max_title_length = 1024;
constexpr std::size_t max_tag_length = 64;
constexpr std::size_t max_tags = 32;
constexpr std::size_t max_metadata_bytes = 8192;

Result<> check_line(std::string_view what, std::string_view text, std::size_t max_length) {
  if (const std::size_t length = code_points(text).size(); length > max_length) {
    return invalid("{} has {} characters, and the most is {}.", what, length, max_length);
  }
  if (has_control_character(text)) {
    return invalid("{} has a control character, such as a line break or a tab. Remove it.", what);
  }
  return Done{};
}

Result<std::vector<std::string>> check_tags(const std::vector<std::string>& given) {
  std::vector<std::string> tags;
  for (const std::string& spelling : given) {
    std::string tag = normalise_tag(spelling);
    if (tag.empty()) return invalid("A tag is empty. Remove it from \"tags\".");
    if (const auto fits = check_line("A tag", tag, max_tag_length); !fits) return fits.error();
    if (std::ranges::find(tags, tag) == tags.end()) tags.push_back(std::move(tag));
    if (tags.size() > max_tags) return invalid("A link can have at most {} tags.", max_tags);
  }
  return tags;
}

Result<> check_choice(const Rule& rule) { return check_conditions(rule); }

Result<> check_choice(const Variant& /*variant*/) { return Done{}; }

/// Rules or variants, whose targets take their stored form.
template <class Choice>
Result<std::vector<Choice>> check_choices(std::string_view field, std::vector<Choice> choices,
                                          const TargetPolicy& policy, std::span<const WebUrl> own_bases) {
  constexpr std::size_t most = 100;
  if (choices.size() > most) return invalid("\"{}\" can have at most {} entries.", field, most);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const auto target = TargetUrl::check(choices[i].target, policy, own_bases);
    const Result<> checked = target ? check_choice(choices[i]) : target.error();
    if (!checked)
      return make_error(checked.error().code, "Entry {} of \"{}\": {}", i + 1, field,
                        checked.error().message);
    choices[i].target = target->text();
  }
  return choices;
}

}  // namespace

std::string normalise_tag(std::string_view tag) { return to_nfc(trim(tag)); }

Result<CheckedDetails> CheckedDetails::check(LinkDetails details, const TargetPolicy& policy,
                                             std::span<const WebUrl> own_bases) {
  std::optional<TargetUrl> target;
  if (details.target) {
    auto checked = TargetUrl::check(*details.target, policy, own_bases);
    if (!checked) return checked.error();
    target = std::move(*checked);
  }
  if (details.title) {
    if (const auto fits = check_line("The title", *details.title, max_title_length); !fits)
      return fits.error();
  }
  if (details.tags) {
    auto tags = check_tags(*details.tags);
    if (!tags) return tags.error();
    details.tags = std::move(*tags);
  }
  if (details.metadata && details.metadata->size() > max_metadata_bytes) {
    return make_error(ErrorCode::too_large, "The metadata takes {} bytes, and the most is {}.",
                      details.metadata->size(), max_metadata_bytes);
  }
  if (details.rules) {
    auto rules = check_choices("rules", std::move(*details.rules), policy, own_bases);
    if (!rules) return rules.error();
    details.rules = std::move(*rules);
  }
  if (details.split) {
    auto split = check_choices("split", std::move(*details.split), policy, own_bases);
    if (!split) return split.error();
    details.split = std::move(*split);
  }
  return CheckedDetails(std::move(details), std::move(target));
}

std::vector<std::string> CheckedDetails::destinations() const {
  const Link link{.code = Code::trusted(""),
                  .target = target_.value_or(TargetUrl::trusted("")),
                  .options = {.rules = details_.rules.value_or(std::vector<Rule>()),
                              .split = details_.split.value_or(std::vector<Variant>())}};
  return link.destinations();
}

Result<> CheckedDetails::apply_to(Link& link) const {
  if (target_) link.target = *target_;
  if (details_.title) link.title = *details_.title;
  if (details_.tags) link.tags = *details_.tags;
  if (details_.metadata) link.metadata = *details_.metadata;
  if (details_.expires_at) link.lifecycle.expires_at = *details_.expires_at;
  if (details_.redirect_type) link.redirect_type = *details_.redirect_type;

  LinkOptions& options = link.options;
  if (details_.starts_at) options.starts_at = *details_.starts_at;
  if (details_.max_clicks) options.max_clicks = *details_.max_clicks;
  if (details_.password) options.password_hash = *details_.password;
  if (details_.forward_query) options.forward_query = *details_.forward_query;
  if (details_.forward_path) options.forward_path = *details_.forward_path;
  if (details_.rules) options.rules = *details_.rules;
  if (details_.split) options.split = *details_.split;
  link.set_clicks_spent(link.clicks_spent);

  if (options.starts_at >= link.lifecycle.expires_at)
    return invalid(R"("starts_at" must be before "expires_at", or the link would never work.)");
  if (!options.split.empty() && std::ranges::none_of(options.split, &Variant::weight))
    return invalid("At least one entry of \"split\" must have a weight above 0.");
  if (options.encode().size() > LinkOptions::max_bytes)
    return make_error(ErrorCode::too_large, "The rules and the split take over {} bytes.",
                      LinkOptions::max_bytes);
  return Done{};
}

}  // namespace linnet
