#include "api/native/links/link_json.hpp"

#include "api/responses.hpp"
#include "links/fields/settings_json.hpp"
#include "safety/checks/safety_checker.hpp"

namespace linnet::api {

const std::string& Names::host(DomainId domain) const {
  const auto* const record = directory.domain(domain);
  return record == nullptr || record->host.empty() ? base.host.text() : record->host;
}

std::string Names::short_url(const Link& link) const {
  std::string prefix =
      link.domain == default_domain ? base.text() : base.scheme + "://" + host(link.domain) + '/';
  return std::move(prefix) + encode_code(link.code.text());
}

void Names::write_link(JsonWriter& out, const Link& link) const {
  out.name("short_code").string(link.code.text());
  out.name("short_url").string(short_url(link));
  out.name("long_url").string(link.target.text());
  out.name("domain").string(host(link.domain));
  out.name("title").string_or_null(link.title);
}

Future<LinkJson> LinkJson::with_totals_of(std::vector<const Link*> links, const UseCases& use,
                                          const ApiCall& call) {
  LinkJson json(use, call);
  if (links.empty()) co_return json;
  const std::vector<LinkFacts> facts = co_await use.describe_links.facts_of(links);
  for (std::size_t i = 0; i < links.size(); ++i) json.facts_[links[i]->id] = facts[i];
  co_return json;
}

void LinkJson::begin(JsonWriter& out, const Link& link, Instant as_of) const {
  const auto fetched = facts_.find(link.id);
  const auto& [totals, scan_status] = fetched == facts_.end() ? of_new_link_ : fetched->second;
  const std::uint64_t most = link.options.max_clicks;
  const Names names = Names::of(*call_);

  names.write_link(out.begin_object(), link);
  out.name("workspace")
      .string(link.workspace == first_workspace ? call_->directory->the_first_workspace().name
                                                : call_->workspace_name);
  out.name("status").string(name_of(shown_status(link, as_of, is_blocked_)));
  write_link_settings(out, link);
  out.name("created_at").time(link.created_at);
  out.name("updated_at").time(link.updated_at);
  out.name("clicks").raw(totals ? std::to_string(totals->clicks) : "null");
  out.name("bot_clicks").raw(totals ? std::to_string(totals->bot_clicks) : "null");
  out.name("clicks_left").raw(most > 0 ? std::to_string(link.clicks_left()) : "null");
  out.name("scan_status").string(scan_status);
  out.name("etag").string(etag_of(link));
}

Answer show_link(Future<Result<Link>> coming, const UseCases& use, const ApiCall& call) {
  CO_TRY_ASSIGN(const Link link, co_await coming);
  std::vector<const Link*> shown{&link};
  const LinkJson json = co_await LinkJson::with_totals_of(std::move(shown), use, call);
  JsonWriter out;
  json.write(out, link);
  http::Response response = json_response(200, out.take());
  response.add_field("ETag", etag_of(link));
  co_return response;
}

void LinkJson::write(JsonWriter& out, const Link& link) const {
  begin(out, link, call_->now);
  out.end_object();
}

}  // namespace linnet::api
