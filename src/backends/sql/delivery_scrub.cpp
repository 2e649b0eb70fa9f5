#include "backends/sql/delivery_scrub.hpp"

#include <functional>

#include "base/json/json.hpp"

namespace linnet::sql {
namespace {

/// A copy in which the member that `path` leads to has another value.
Json with(const Json& json, std::span<const std::string_view> path, const Json& value) {
  if (path.empty()) return value;
  if (json.object() == nullptr) return json;
  Json::Object members = *json.object();
  for (JsonMember& member : members) {
    if (member.name == path.front()) member.value = with(member.value, path.subspan(1), value);
  }
  return Json(std::move(members));
}

Json with(const Json& json, std::initializer_list<std::string_view> path, const Json& value = {}) {
  return with(json, std::span(path.begin(), path.end()), value);
}

/// Offers each delivery of an audit entry to `rewrite`, which gives nothing for one that is to stay.
void rewrite_deliveries(Connection& connection,
                        const std::function<std::optional<Json>(const Json&)>& rewrite) {
  for (std::int64_t past = 0;;) {
    std::vector<std::pair<std::int64_t, std::string>> page;
    for (
        Query rows = connection.query(
            R"(SELECT id, body FROM deliveries WHERE id > ? AND body LIKE '%"actor":{%' ORDER BY id LIMIT 500)",
            past);
        rows.next();) {
      past = rows.read<std::int64_t>();
      page.emplace_back(past, rows.read<std::string>());
    }
    if (page.empty()) return;
    for (const auto& [id, body] : page) {
      if (const auto scrubbed = rewrite(Json::parse(body, 4 * Json::max_depth).value_or(Json())))
        connection.execute("UPDATE deliveries SET body = ? WHERE id = ?", scrubbed->text(), id);
    }
  }
}

}  // namespace

void scrub_actor(Connection& connection, CallerId actor) {
  rewrite_deliveries(connection, [&](const Json& body) -> std::optional<Json> {
    if (body["data"]["actor"]["id"].integer() != static_cast<std::int64_t>(actor)) return std::nullopt;
    return with(body, {"data", "actor", "name"});
  });
}

void scrub_erased_links(Connection& connection) {
  rewrite_deliveries(connection, [&](const Json& body) -> std::optional<Json> {
    if (!connection.single<int>(R"(
            SELECT 1 FROM audit
            WHERE link_id = (SELECT link_id FROM audit WHERE id = ? AND link_id > 0) AND action = 'link.erased')",
                                body["data"]["id"].integer()))
      return std::nullopt;
    const Json unnamed =
        with(with(body, {"data", "link", "long_url"}, Json(std::string())), {"data", "link", "title"});
    return with(with(unnamed, {"data", "before"}), {"data", "after"});
  });
}

}  // namespace linnet::sql
