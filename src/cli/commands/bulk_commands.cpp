#include "cli/commands/bulk_commands.hpp"

#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "cli/output/json_tables.hpp"

namespace linnet::cli {
namespace {

std::string describe_edit(const Json& report) {
  const auto count = [&](std::string_view name) { return printable(plain_text(report[name])); };
  std::string counts = fmt::format("{} matched, {} changed, {} failed.\n", count("matched"), count("changed"),
                                   count("failed"));
  if (report["dry_run"].text() != "true") return counts;
  std::vector<Row> rows{{"CODE", "FIELD", "BEFORE", "AFTER"}};
  for (const Json& link : report["sample"].items()) {
    const Json::Object* const fields = link["after"].object();
    if (fields == nullptr) continue;
    for (const auto& [name, value] : *fields)
      rows.push_back(
          {plain_text(link["short_code"]), name, plain_text(link["before"][name]), plain_text(value)});
  }
  return (rows.size() > 1 ? table(rows) + '\n' : "") + "Nothing was changed. It would be: " + counts;
}

}  // namespace

Exit BulkCommands::edit_all(ListFlags chosen, const std::string& domain, const LinkFlags& changes,
                            const EditAllFlags& flags) const {
  if (!domain.empty()) chosen.filters["domain"] = domain;
  if (chosen.filters.empty() != chosen.all)
    return misused("Give either a filter, such as --tag, or --all for every link.");
  const Result<std::string> fields = link_body(changes);
  if (!fields) return misused(fields.error().message);
  const bool edits = *fields != "{}" || flags.hosts;
  if (edits == (flags.removes || flags.restores))
    return misused(
        "Give either changes, or --delete or --restore. \"linnet links edit-all --help\" lists the changes.");

  JsonWriter out;
  out.begin_object().name("filter").begin_object();
  for (const auto& [name, value] : chosen.filters) out.name(name).string(value);
  out.end_object().name("dry_run").boolean(flags.is_dry_run);
  if (edits) {
    out.name("changes").raw(*fields);
  } else {
    out.name("action").string(flags.removes ? "delete" : "restore");
  }
  if (flags.hosts) {
    const auto [from, to] = cut(*flags.hosts, '=');
    if (from.empty() || to.empty())
      return misused("--replace-host takes OLD=NEW, such as old.example=new.example.");
    out.name("replace_host").begin_object().name("from").string(from).name("to").string(to).end_object();
  }
  return run("POST", "/api/v1/urls/edit", out.end_object().take());
}

Exit BulkCommands::list_tags() const {
  const Result<Json> tags = client_.call("GET", "/api/v1/tags");
  if (!tags) return fail(tags.error().message);
  return print(json_ ? tags->text() + '\n' : item_table(*tags, {"tag", "links"}));
}

Exit BulkCommands::replace_tag(const std::string& tag, const std::optional<std::string>& name) const {
  const std::string path = "/api/v1/tags/" + percent_encode(tag, is_unreserved);
  if (!name) return run("DELETE", path, "");
  return run("PATCH", path, JsonWriter().begin_object().name("name").string(*name).end_object().take());
}

Exit BulkCommands::run(std::string_view method, const std::string& path, std::string body) const {
  const Result<Json> started = client_.call(method, path, std::move(body), {"Prefer: respond-async"});
  if (!started) return fail(started.error().message);
  auto quiet_until = std::chrono::steady_clock::now();
  const Result<Json> report = client_.follow("edits", *started, [&](const Json& so_far) {
    if (std::chrono::steady_clock::now() < quiet_until) return;
    quiet_until = std::chrono::steady_clock::now() + Seconds(5);
    warn(fmt::format("Still working: {} links so far.", plain_text(so_far["matched"])));
  });
  if (!report) return fail(report.error().message);

  const std::span<const Json> errors = (*report)["errors"].items();
  for (const Json& error : errors)
    fail(fmt::format("{}: {} ({})", plain_text(error["short_code"]), plain_text(error["message"]),
                     plain_text(error["error"])));
  if ((*report)["failed"].integer() > std::ssize(errors))
    warn(fmt::format("Only the first {} errors are listed.", errors.size()));
  const Exit printed = print(json_ ? report->text() + '\n' : describe_edit(*report));
  if (!(*report)["error"].is_null()) return fail(plain_text((*report)["message"]));
  return errors.empty() ? printed : Exit::failed;
}

}  // namespace linnet::cli
