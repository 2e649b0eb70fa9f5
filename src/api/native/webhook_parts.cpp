#include "api/native/webhook_parts.hpp"

#include "api/native/audit_json.hpp"
#include "api/native/stats/click_json.hpp"
#include "http/client/client.hpp"
#include "webhooks/webhook_rules.hpp"

namespace linnet::api {
namespace {

JsonWriter& begin_event(JsonWriter& out, std::string_view type, Instant time) {
  return out.begin_object().name("type").string(type).name("timestamp").time(time).name("data");
}

WebhookParts::Bodies describe_changes(Accounts* accounts, FindLinks* finder, const WebUrl& base,
                                      std::vector<AuditEntry> entries) {
  std::vector<LinkId> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &AuditEntry::link);
  const WorkspaceId workspace = entries.empty() ? WorkspaceId{} : entries.front().workspace;
  CO_TRY_ASSIGN(const auto links, co_await finder->mentioned(workspace, std::move(ids)));
  const auto naming = accounts->scan<AuditNames>(
      [&](AccountReader& reader) { return names_in(reader, entries, AuditReader::member); });
  CO_TRY_ASSIGN(const AuditNames people, co_await naming);
  const auto directory = accounts->directory();
  std::vector<std::string> bodies;
  for (const AuditEntry& entry : entries) {
    JsonWriter out;
    write_audit_entry(begin_event(out, entry.action, entry.actor.at), entry, links, people,
                      {*directory, base});
    bodies.push_back(out.end_object().take());
  }
  co_return bodies;
}

WebhookParts::Bodies describe_clicks(const Accounts* accounts, FindLinks* finder, const WebUrl& base,
                                     ClickPile pile) {
  constexpr std::size_t clicks_in_body = 1000;
  std::vector<LinkId> ids;
  ids.reserve(pile.clicks.size());
  for (const DecodedClick& click : pile.clicks) ids.push_back(click.link.id);
  const WorkspaceId workspace = pile.clicks.empty() ? WorkspaceId{} : pile.clicks.front().link.workspace;
  CO_TRY_ASSIGN(const auto links, co_await finder->mentioned(workspace, std::move(ids)));
  const auto directory = accounts->directory();
  const Names names{*directory, base};

  std::vector<std::string> bodies;
  for (std::span<const DecodedClick> rest = pile.clicks; !rest.empty() || bodies.empty();) {
    const auto part = rest.first(std::min(rest.size(), clicks_in_body));
    rest = rest.subspan(part.size());
    JsonWriter out;
    begin_event(out, clicks_event, part.empty() ? SystemClock().now() : part.back().at).begin_object();
    out.name("skipped").count(std::exchange(pile.skipped, 0)).name("items").begin_array();
    for (const DecodedClick& click : part) {
      const auto link = links.find(click.link.id);
      if (link == links.end()) continue;
      out.begin_object()
          .name("short_code")
          .string(link->second.code.text())
          .name("domain")
          .string(names.host(click.link.domain));
      write_click(out, click);
      out.end_object();
    }
    bodies.push_back(out.end_array().end_object().end_object().take());
  }
  co_return bodies;
}

Result<> post(bool allows_private, const std::string& url, std::vector<std::string> fields,
              const std::string& body) {
  // curl would otherwise wait for leave to send a long body.
  fields.insert(fields.end(), {"User-Agent: Linnet", "Expect:"});
  TRY_ASSIGN(const auto reply, http::fetch({.method = "POST",
                                            .url = url,
                                            .fields = std::move(fields),
                                            .body = body,
                                            .timeout = Seconds(10),
                                            .is_public_only = !allows_private,
                                            .most_reply_bytes = 0}));
  if (reply.status / 100 != 2) return unavailable("The answer's status was {}", reply.status);
  return Done{};
}

}  // namespace

WebhookParts make_webhook_parts(Accounts& accounts, FindLinks& finder, const WebUrl& base,
                                bool allows_private) {
  return {std::bind_front(describe_changes, &accounts, &finder, base),
          std::bind_front(describe_clicks, &accounts, &finder, base), std::bind_front(post, allows_private)};
}

}  // namespace linnet::api
