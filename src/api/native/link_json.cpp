#include "api/native/link_json.hpp"

#include "api/native/api_call.hpp"
#include "base/time_text.hpp"

namespace linnet::api {

void write_link_name(JsonWriter& out, const Link& link, const WebUrl& base) {
  out.name("short_code").string(link.code.text());
  out.name("short_url").string(base.origin() + base.rest + encode_code(link.code.text()));
  out.name("long_url").string(link.target.text());
  out.name("domain").string(base.host.text());
  out.name("title").string_or_null(link.title);
}

Future<LinkJson> LinkJson::with_totals_of(std::vector<LinkId> links, ClickStore& clicks, const WebUrl& base,
                                          Instant now) {
  LinkJson json(base, now);
  if (links.empty()) co_return json;
  const auto totals = co_await clicks.totals(links);
  for (std::size_t i = 0; i < links.size(); ++i) {
    json.totals_[links[i]] = totals ? std::optional((*totals)[i]) : std::nullopt;
  }
  co_return json;
}

void LinkJson::begin(JsonWriter& out, const Link& link, Instant as_of) const {
  const Instant expiry = link.lifecycle.expires_at;
  const auto fetched = totals_.find(link.id);
  const std::optional<ClickTotals> totals = fetched == totals_.end() ? ClickTotals() : fetched->second;

  write_link_name(out.begin_object(), link, *base_);
  out.name("workspace").string(first_workspace_name);
  out.name("status").string(name_of(link.lifecycle.status_at(as_of)));
  out.name("tags").strings(link.tags);
  out.name("metadata").raw(link.metadata.empty() ? std::string_view("null") : link.metadata);
  out.name("redirect_type").number(static_cast<std::int64_t>(link.redirect_type));
  out.name("expires_at").string_or_null(expiry == Lifecycle::never ? "" : format_rfc3339(expiry));
  out.name("created_at").string(format_rfc3339(link.created_at));
  out.name("updated_at").string(format_rfc3339(link.updated_at));
  out.name("clicks").raw(totals ? std::to_string(totals->clicks) : "null");
  out.name("bot_clicks").raw(totals ? std::to_string(totals->bot_clicks) : "null");
  out.name("scan_status").string("not_scanned");
  out.name("has_password").boolean(false);
}

void LinkJson::write(JsonWriter& out, const Link& link) const {
  begin(out, link, now_);
  out.end_object();
}

}  // namespace linnet::api
