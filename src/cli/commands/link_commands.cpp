#include "cli/commands/link_commands.hpp"

#include "base/json/json_writer.hpp"
#include "base/text/unicode.hpp"
#include "cli/output/json_tables.hpp"
#include "cli/when.hpp"

namespace linnet::cli {
namespace {

std::string link_table(const Json::Array& links) {
  std::vector<Row> rows{{"CODE", "STATUS", "CLICKS", "CREATED", "TARGET"}};
  for (const Json& link : links) {
    constexpr std::size_t date_length = 10;
    rows.push_back({plain_text(link["short_code"]), plain_text(link["status"]), plain_text(link["clicks"]),
                    plain_text(link["created_at"]).substr(0, date_length), plain_text(link["long_url"])});
  }
  return table(rows);
}

}  // namespace

Result<std::string> link_body(const LinkFlags& flags, const std::vector<std::string>* aliases) {
  JsonWriter out;
  out.begin_object();
  if (flags.url) out.name("long_url").string(*flags.url);
  if (flags.alias) out.name("custom_alias").string(*flags.alias);
  for (const auto& [field, text] : flags.texts) out.name(field).string(text);
  if (flags.status) out.name("status").string(*flags.status);
  if (flags.redirect_type) out.name("redirect_type").number(*flags.redirect_type);
  if (flags.clear_tags || !flags.tags.empty()) out.name("tags").strings(flags.tags);
  if (!flags.added_tags.empty()) out.name("add_tags").strings(flags.added_tags);
  if (!flags.removed_tags.empty()) out.name("remove_tags").strings(flags.removed_tags);
  if (aliases != nullptr) out.name("aliases").strings(*aliases);
  if (flags.reuse) out.name("reuse_existing").boolean(true);
  if (flags.forward_query) out.name("forward_query").boolean(*flags.forward_query);
  if (flags.forward_path) out.name("forward_path").boolean(*flags.forward_path);
  if (flags.password) out.name("password").string_or_null(secret_from(*flags.password));
  if (flags.max_clicks)
    *flags.max_clicks == 0 ? out.name("max_clicks").null() : out.name("max_clicks").count(*flags.max_clicks);
  for (const auto& [flag, field, when] : {std::tuple("--starts", "starts_at", flags.starts),
                                          std::tuple("--expires", "expires_at", flags.expires)}) {
    if (!when) continue;
    const auto time = when == (flag == std::string_view("--starts") ? "now" : "never")
                          ? Instant::max()
                          : parse_when(*when, SystemClock().now());
    if (!time) return invalid("{}: {}", flag, time.error().message);
    out.name(field).time(*time);
  }
  return out.end_object().take();
}

Exit LinkCommands::shorten(const LinkFlags& flags) const {
  const auto body = link_body(flags, flags.added_aliases.empty() ? nullptr : &flags.added_aliases);
  if (!body) return misused(body.error().message);
  const Result<std::string> domain = domain_.empty() ? client_.usual_domain() : domain_;
  if (!domain) return fail(domain.error().message);
  return print_short_url(client_.call("POST", "/api/v1/urls" + query_string({{"domain", *domain}}), *body));
}

Exit LinkCommands::duplicate(std::string_view code, const LinkFlags& flags) const {
  const auto body = link_body(flags, &flags.added_aliases);
  return body ? print_short_url(call("POST", code, "/duplicate", *body)) : misused(body.error().message);
}

Exit LinkCommands::move(std::string_view code, const std::string& workspace) const {
  return print_link(
      call("POST", code, "/move",
           JsonWriter().begin_object().name("workspace").string(workspace).end_object().take()));
}

Exit LinkCommands::count(const ListFlags& flags) const {
  auto parameters = flags.as_parameters(domain_);
  parameters.insert(parameters.end(), {{"count", "true"}, {"limit", "1"}});
  const Result<Json> page = client_.call("GET", "/api/v1/urls" + query_string(parameters));
  if (!page) return fail(page.error().message);
  const std::string total = (*page)["total"].text();
  return print((json_ ? "{\"total\":" + total + '}' : total) + '\n');
}

Exit LinkCommands::list(const ListFlags& flags) const {
  if (flags.count) return count(flags);
  constexpr std::size_t largest_page = 1000;
  Json::Array links;
  Json cursor;
  for (bool wants_more = true; wants_more;) {
    const std::size_t size = flags.all ? largest_page : std::min(largest_page, flags.limit - links.size());
    auto parameters = flags.as_parameters(domain_);
    parameters.insert(
        parameters.end(),
        {{"sort", flags.sort}, {"limit", std::to_string(size)}, {"cursor", plain_text(cursor)}});
    auto page = client_.call("GET", "/api/v1/urls" + query_string(parameters));
    if (!page) return fail(page.error().message);
    const Json::Array* const items = (*page)["items"].array();
    if (items == nullptr) return fail("The server's answer has no list of links.");
    links.insert(links.end(), items->begin(), items->end());
    cursor = page->extract("next_cursor");
    wants_more = !cursor.is_null() && (flags.all || links.size() < flags.limit);
  }

  if (json_)
    return print(
        fmt::format("{{\"items\":{},\"next_cursor\":{}}}\n", Json(std::move(links)).text(), cursor.text()));
  const Exit printed = links.empty() ? Exit::done : print(link_table(links));
  if (links.empty()) warn("No links match.");
  if (!cursor.is_null()) warn("There are more links. --all lists them all.");
  return printed;
}

Exit LinkCommands::show(std::string_view code) const { return print_link(call("GET", code)); }

Exit LinkCommands::history(std::string_view code) const {
  const Result<Json> page = call("GET", code, "/history");
  if (!page) return fail(page.error().message);
  return print(json_ ? page->text() + '\n' : item_table(*page, {"time", "actor", "action", "after"}));
}

Exit LinkCommands::draw_qr(std::string_view code, const std::string& format) const {
  const auto link = client_.link_path(code, domain_);
  if (!link) return fail(link.error().message);
  const auto image =
      client_.fetch(link->path + "/qr" + query_string({{"format", format}, {"domain", link->domain}}));
  return image ? print(*image) : fail(image.error().message);
}

Exit LinkCommands::edit_with_aliases(std::string_view code, const LinkFlags& flags) const {
  const Result<Json> link = call("GET", code);
  if (!link) return fail(link.error().message);
  std::vector<std::string> aliases;
  for (const Json& alias : (*link)["aliases"].items()) aliases.push_back(plain_text(alias));
  for (const std::string& alias : flags.removed_aliases) {
    if (std::erase(aliases, to_nfc(alias)) == 0)
      return fail(fmt::format("The link has no extra alias {}.", quote(alias)));
  }
  aliases.insert(aliases.end(), flags.added_aliases.begin(), flags.added_aliases.end());
  const auto body = link_body(flags, &aliases);
  if (!body) return misused(body.error().message);
  return print_link(call("PATCH", code, "", *body, {"If-Match: " + printable(plain_text((*link)["etag"]))}));
}

Exit LinkCommands::edit(std::string_view code, const LinkFlags& flags) const {
  if (!flags.added_aliases.empty() || !flags.removed_aliases.empty()) return edit_with_aliases(code, flags);
  const auto body = link_body(flags);
  if (!body) return misused(body.error().message);
  if (*body == "{}") return misused("Nothing is to change. \"linnet links edit --help\" lists what can.");
  return print_link(call("PATCH", code, "", *body));
}

Exit LinkCommands::remove(const std::vector<std::string>& codes) const {
  return delete_each(codes, "", "deleted", "Deleted ");
}

Exit LinkCommands::erase_clicks(const std::vector<std::string>& codes) const {
  return delete_each(codes, "/clicks", "erased", "Erased the clicks of ");
}

Exit LinkCommands::delete_each(const std::vector<std::string>& codes, const std::string& part,
                               std::string_view field, const std::string& words) const {
  Exit worst = Exit::done;
  for (const std::string& code : codes) {
    const auto removed = call("DELETE", code, part);
    const std::string report = json_
                                   ? JsonWriter().begin_object().name(field).string(code).end_object().take()
                                   : words + printable(code);
    worst = std::max(worst, removed ? print(report + '\n') : fail(removed.error().message));
  }
  return worst;
}

Exit LinkCommands::restore(const std::vector<std::string>& codes) const {
  Exit worst = Exit::done;
  for (const std::string& code : codes)
    worst = std::max(worst, print_short_url(call("POST", code, "/restore")));
  return worst;
}

Result<Json> LinkCommands::call(std::string_view method, std::string_view code, const std::string& action,
                                std::string body, std::vector<std::string> fields) const {
  TRY_ASSIGN(const auto link, client_.link_path(code, domain_));
  return client_.call(method, link.path + action + query_string({{"domain", link.domain}}), std::move(body),
                      std::move(fields));
}

Exit LinkCommands::print_link(const Result<Json>& link) const {
  if (!link) return fail(link.error().message);
  if (json_ || link->object() == nullptr) return print(link->text() + '\n');
  return print(field_table(*link));
}

Exit LinkCommands::print_short_url(const Result<Json>& link) const {
  return json_ || !link ? print_link(link) : print(printable(plain_text((*link)["short_url"])) + '\n');
}

}  // namespace linnet::cli
