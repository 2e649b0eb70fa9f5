#include "links/model/link_options.hpp"

namespace linnet {
namespace {

constexpr unsigned query_flag = 1;
constexpr unsigned path_flag = 2;

void write_time(VarintWriter& out, Instant time, Instant none) {
  const bool is_set = time != none;
  out.write(is_set ? 1 : 0);
  if (is_set) out.write(time.time_since_epoch().count());
}

}  // namespace

std::string LinkOptions::encode(std::span<const std::string> aliases) const {
  if (aliases.empty() && *this == LinkOptions{.earlier = earlier}) return "";
  VarintWriter rule_bytes;
  for (const Rule& rule : rules) {
    for (const std::string* const list : {&rule.countries, &rule.devices, &rule.systems, &rule.languages})
      rule_bytes.write_text(*list);
    write_time(rule_bytes, rule.from, Instant::min());
    write_time(rule_bytes, rule.until, Instant::max());
    rule_bytes.write_text(rule.target);
  }
  VarintWriter split_bytes;
  for (const Variant& variant : split) {
    split_bytes.write_text(variant.target);
    split_bytes.write(variant.weight);
  }

  VarintWriter out;
  out.write((forward_query ? query_flag : 0) | (forward_path ? path_flag : 0));
  write_time(out, starts_at, always);
  out.write(max_clicks);
  out.write_text(password_hash);
  out.write_text(rule_bytes.bytes());
  out.write_text(split_bytes.bytes());
  if (!expired_url.empty() || !aliases.empty()) out.write_text(expired_url);
  for (const std::string& alias : aliases) out.write_text(alias);
  return std::string(out.bytes());
}

LinkOptions LinkOptions::decode(std::string_view bytes) {
  using std::string;
  const OptionsView view(bytes);
  LinkOptions options{view.starts_at, view.max_clicks, string(view.password_hash), view.forward_query,
                      view.forward_path};

  options.expired_url = view.expired_url;
  view.find_rule([&](const auto& rule) {
    options.rules.push_back({string(rule.countries), string(rule.devices), string(rule.systems),
                             string(rule.languages), rule.from, rule.until, string(rule.target)});
    return false;
  });
  view.find_variant([&](const auto& variant) {
    options.split.push_back({string(variant.target), variant.weight});
    return false;
  });
  return options;
}

void OptionsView::read(std::string_view bytes) {
  VarintReader in(bytes);
  const std::uint64_t flags = in.read();
  forward_query = (flags & query_flag) != 0;
  forward_path = (flags & path_flag) != 0;
  starts_at = read_time(in, LinkOptions::always);
  max_clicks = in.read();
  password_hash = in.read_text();
  rules_ = in.read_text();
  split_ = in.read_text();
  if (in.at_end()) return;
  expired_url = in.read_text();
  if (!in.failed()) aliases_ = bytes.substr(expired_url.data() + expired_url.size() - bytes.data());
}

bool OptionsView::has_alias(std::string_view alias) const {
  for (VarintReader in(aliases_); !in.at_end() && !in.failed();) {
    if (in.read_text() == alias) return true;
  }
  return false;
}

}  // namespace linnet
