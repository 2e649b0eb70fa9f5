#include "api/native/listing.hpp"
#include "api/native/transfer/import_parameters.hpp"
#include "api/responses.hpp"
#include "api/routes.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

void write_layout(JsonWriter& out, const transfer::Layout& layout) {
  out.name("format").string_or_null(layout.format).name("headers").begin_array();
  for (const std::string& header : layout.headers) out.string(printable(header));
  out.end_array().name("columns").begin_object();
  for (std::size_t i = 0; i < transfer::field_names().size(); ++i) {
    const auto field = static_cast<transfer::Field>(i);
    if (const auto& column = layout.columns[field])
      out.name(name_of(field)).string(printable(layout.headers.at(*column)));
  }
  out.end_object();
}

void write_preview(JsonWriter& out, const ImportReport& report, Instant now) {
  constexpr auto outcomes = std::to_array<std::string_view>({"created", "updated", "unchanged"});
  out.name("preview").begin_array();
  for (const auto& [row, imported] : report.preview) {
    const Link& link = imported.link;
    out.begin_object().name("row").count(row).name("outcome").string(
        outcomes.at(static_cast<std::size_t>(imported.outcome)));
    out.name("short_code")
        .string(link.code.text())
        .name("long_url")
        .string(link.target.text())
        .name("title")
        .string_or_null(link.title);
    out.name("tags")
        .strings(link.tags)
        .name("created_at")
        .time(link.created_at)
        .name("expires_at")
        .time(link.lifecycle.expires_at);
    out.name("clicks")
        .count(link.options.earlier.clicks + link.options.earlier.logged)
        .name("status")
        .string(name_of(link.status_at(now)))
        .end_object();
  }
  out.end_array();
}

/// Opens the object.
JsonWriter& write_import_report(JsonWriter& out, const ImportReport& report, Instant now) {
  out.begin_object();
  if (report.outcome && !*report.outcome) write_error_members(out, report.outcome->error());
  out.name("created")
      .count(report.created)
      .name("updated")
      .count(report.updated)
      .name("unchanged")
      .count(report.unchanged);
  out.name("failed").count(report.failed).name("errors").begin_array();
  for (const auto& [row, error] : report.errors)
    write_error_members(out.begin_object().name("row").count(row), error).end_object();
  out.end_array().name("notes").strings(report.notes).name("domains").begin_array();
  for (const auto& [hosts, count] : report.domains)
    out.begin_object()
        .name("from")
        .string_or_null(printable(hosts.first))
        .name("to")
        .string(hosts.second)
        .name("rows")
        .count(count)
        .end_object();
  write_layout(out.end_array(), report.layout);
  write_preview(out, report, now);
  return out;
}

Future<Result<>> receive(ApiCall& call, transfer::Spool& file) {
  for (bool is_over = false; !is_over;) {
    CO_TRY(ImportFiles::check_size(call, std::max(call.request.head().content_length, file.size())));
    CO_TRY_ASSIGN(const auto piece, co_await call.request.body().read_some());
    CO_TRY(file.append(piece.bytes));
    is_over = piece.is_last;
  }
  co_return co_await call.admit(call);
}

Answer import_file(const UseCases& use, ApiCall& call) {
  const http::RequestHead& head = call.request.head();
  if (head.field("Content-Type").starts_with("multipart/"))
    co_return invalid(
        "The body must be the file itself, and not a form. With curl, use --data-binary @FILE.");
  CO_TRY_ASSIGN(auto order, read_import_order(call));
  if (call.parameter("domain").empty()) {
    CO_TRY_ASSIGN(const std::string host, co_await use.manage_workspaces.usual_host(call));
    if (const Domain* const usual = call.domain_named(host)) order.domain = usual->domain_id();
  }
  CO_TRY_ASSIGN(auto reservation, use.import_files.reserve(order));
  CO_TRY(co_await receive(call, reservation.file));

  CO_TRY_ASSIGN(const ImportFiles::Started started,
                use.import_files.start(std::move(order), std::move(reservation)));
  if (prefers_async(call)) co_return started_response(call, "imports", started.id);
  const ImportReport report = co_await started.report;
  JsonWriter out;
  co_return report_response(write_import_report(out, report, call.now), report.outcome.value_or(Done{}));
}

Answer poll(const UseCases& use, const ApiCall& call) {
  CO_TRY_ASSIGN(const ImportReport report, use.import_files.find(call, call.arguments.front()));

  JsonWriter out;
  write_import_report(out, report, call.now).name("state").string(state_of(report.outcome));
  co_return json_response(
      200, out.name("progress").raw(fmt::format("{:.4f}", report.progress)).end_object().take());
}

}  // namespace

void add_import_routes(Routes& routes) {
  routes.add(
      "POST", "/api/v1/import",
      {Right::edit,
       {"dry_run", "on_conflict", "tz", "date_order", "trust_targets", "domain", "map_domain", "columns"},
       import_file});
  routes.add("GET", "/api/v1/imports/{id}", {Right::edit, {}, poll});
}

}  // namespace linnet::api
