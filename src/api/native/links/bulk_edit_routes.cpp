#include "api/native/links/link_fields.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/links/link_parameters.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"
#include "base/json/json_fields.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/settings_json.hpp"

namespace linnet::api {
namespace {

Result<> read_chosen_links(const Json& body, const ApiCall& call, BulkEdit& wanted) {
  Fields fields(body);
  const std::optional<std::vector<std::string>> codes = fields.texts("codes");
  const bool has_filter = fields.object_text("filter").has_value();
  TRY(fields.outcome());
  if (has_filter == codes.has_value())
    return invalid(R"(Give either "filter" or "codes". The filter {{}} means every link.)");
  if (!codes) {
    if (!call.parameter("domain").empty())
      return invalid(R"(The parameter "domain" is for "codes". Put it in "filter".)");
    TRY_ASSIGN(wanted.links, read_search(call, body["filter"]));
    return Done{};
  }
  if (codes->size() > max_items)
    return make_error(ErrorCode::too_large,
                      R"("codes" has {} entries, and the most is {}. Split the call, or use "filter".)",
                      codes->size(), max_items);
  TRY_ASSIGN(const DomainId domain, call.chosen_domain());
  auto& names = wanted.links.emplace<std::vector<LinkName>>();
  for (const std::string& code : *codes) names.push_back({domain, code});
  return Done{};
}

Result<BulkEdit::HostChange> read_host_change(const Json& object) {
  Fields fields(object, {"from", "to"});
  const std::optional<std::string> from = fields.text("from");
  const std::optional<std::string> to = fields.text("to");
  TRY(fields.outcome());
  if (!from || !to) return invalid(R"("replace_host" needs both "from" and "to".)");
  return BulkEdit::HostChange{*from, *to};
}

std::optional<BulkEdit::Action> parse_action(const Json& value) {
  if (value.text() == R"("delete")") return BulkEdit::Action::remove;
  if (value.text() == R"("restore")") return BulkEdit::Action::restore;
  return std::nullopt;
}

Result<BulkEdit> read_bulk_edit(const Json& body, const ApiCall& call) {
  Fields fields(body, {"filter", "codes", "changes", "replace_host", "action", "dry_run", "as_of"});
  const auto action = fields.parsed("action", "delete or restore", parse_action);
  const bool has_changes = fields.object_text("changes").has_value();
  const bool has_host = fields.object_text("replace_host").has_value();
  BulkEdit wanted{.action = action.value_or(BulkEdit::Action::edit),
                  .is_dry_run = fields.boolean("dry_run").value_or(false),
                  .as_of = fields.time("as_of")};
  TRY(fields.outcome());
  TRY(read_chosen_links(body, call, wanted));
  if (action.has_value() == (has_changes || has_host))
    return invalid(R"(Give "changes", "replace_host" or both, or else "action".)");
  if (has_changes) {
    TRY_ASSIGN(wanted.changes, read_edit(body["changes"]));
  }
  if (has_host) {
    TRY_ASSIGN(wanted.host, read_host_change(body["replace_host"]));
  }
  return wanted;
}

/// Opens the object.
JsonWriter& write_edit_report(JsonWriter& out, const EditReport& report, const ApiCall& call) {
  const Names names = Names::of(call);
  out.begin_object();
  if (report.outcome && !*report.outcome) write_error_members(out, report.outcome->error());
  out.name("matched")
      .count(report.matched)
      .name("changed")
      .count(report.changed)
      .name("failed")
      .count(report.failed);
  out.name("errors").begin_array();
  for (const auto& [code, domain, error] : report.errors) {
    out.begin_object().name("short_code").string(printable(code));
    write_error_members(out.name("domain").string_or_null(domain ? names.host(*domain) : ""), error)
        .end_object();
  }
  out.end_array().name("dry_run").boolean(report.is_dry_run).name("as_of").time(report.as_of);
  out.name("sample").begin_array();
  for (const auto& [before, after] : report.sample) {
    const AuditEntry change = describe_change(before, after, {});
    out.begin_object()
        .name("short_code")
        .string(after.code.text())
        .name("short_url")
        .string(names.short_url(after));
    out.name("before").raw(change.before.empty() ? "{}" : change.before);
    out.name("after").raw(change.after.empty() ? "{}" : change.after).end_object();
  }
  return out.end_array();
}

Waiting waiting_of(const ApiCall& call) {
  return prefers_async(call) ? Waiting::not_at_all : Waiting::for_the_end;
}

/// A DELETE that has done all its work says nothing.
Answer show_edit(Future<Result<StartedEdit>> starting, const ApiCall& call) {
  CO_TRY_ASSIGN(const StartedEdit started, co_await starting);
  if (prefers_async(call)) co_return started_response(call, "edits", started.id);
  const EditReport report = co_await started.report;
  const Result<> outcome = report.outcome.value_or(Done{});
  if (outcome && call.request.head().method == "DELETE") co_return no_content();
  JsonWriter out;
  co_return report_response(write_edit_report(out, report, call), outcome);
}

/// These calls keep only a place in the lane. The work may take long, and takes its turns step by step.
Answer edit_many(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const FairQueue::Place place, co_await use.bulk_lane.enter(call.in_lane()));
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(BulkEdit wanted, read_bulk_edit(body, call));
  co_return co_await show_edit(use.edit_many_links.start(call, std::move(wanted), waiting_of(call)), call);
}

Answer change_tag(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const FairQueue::Place place, co_await use.bulk_lane.enter(call.in_lane()));
  std::optional<std::string> name;
  if (call.request.head().method == "PATCH") {
    CO_TRY_ASSIGN(name, co_await call.read_text_field("name"));
    if (trim(name.value_or("")).empty()) co_return invalid("\"name\" is missing. Give the tag's new name.");
  }
  co_return co_await show_edit(
      use.retag_links.replace(call, printable(call.arguments.front()), name, waiting_of(call)), call);
}

Answer poll_edit(const UseCases& use, const ApiCall& call) {
  CO_TRY_ASSIGN(const EditReport report, use.edit_many_links.find(call, call.arguments.front()));
  JsonWriter out;
  co_return object_response(
      200, write_edit_report(out, report, call).name("state").string(state_of(report.outcome)));
}

}  // namespace

void add_bulk_edit_routes(Routes& routes) {
  routes.add("POST", "/api/v1/urls/edit", {Right::edit, {"domain"}, edit_many});
  routes.add("GET", "/api/v1/edits/{id}", {Right::edit, {}, poll_edit});
  routes.add("PATCH", "/api/v1/tags/{tag}", {Right::edit, {}, change_tag});
  routes.add("DELETE", "/api/v1/tags/{tag}", {Right::edit, {}, change_tag});
}

}  // namespace linnet::api
