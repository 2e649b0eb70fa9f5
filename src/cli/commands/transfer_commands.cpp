#include "cli/commands/transfer_commands.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>
#include <filesystem>

#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "transfer/spool.hpp"

namespace linnet::cli {
namespace {

std::string import_path(const ImportFlags& flags, const std::string& domain) {
  JsonWriter columns;
  columns.begin_object();
  for (const std::string& pair : flags.columns)
    columns.name(trim(cut(pair, '=').before)).string(cut(pair, '=').after);
  return "/api/v1/import" +
         query_string({{"dry_run", flags.is_dry_run ? "true" : ""},
                       {"trust_targets", flags.trusts_targets ? "true" : ""},
                       {"on_conflict", flags.on_conflict},
                       {"tz", flags.zone},
                       {"date_order", flags.date_order},
                       {"domain", domain},
                       {"map_domain", fmt::format("{}", fmt::join(flags.domain_map, ","))},
                       {"columns", flags.columns.empty() ? "" : columns.end_object().take()}});
}

Result<Descriptor> open_source(const ImportFlags& flags, Progress& progress) {
  if (flags.peer_kind.empty()) {
    Descriptor file(flags.source == "-" ? dup(STDIN_FILENO)
                                        : open(flags.source.c_str(), O_RDONLY | O_CLOEXEC));
    if (file) return file;
    return invalid(
        "Cannot read {}: {}.{}", quote(flags.source), last_system_error(),
        contains(flags.source, "://") ? " For a running shortener, say which it is with --from." : "");
  }
  std::error_code ignored;
  TRY_ASSIGN(auto spool, transfer::Spool::open(std::filesystem::temp_directory_path(ignored)));
  Result<> fetched = fetch_peer_links({flags.peer_kind, flags.source, secret_from(flags.peer_key)}, progress,
                                      [&](const std::string& line) { return spool.append(line); });
  if (fetched && spool.size() == 0) fetched = spool.append("[]");
  TRY(fetched);
  Descriptor file(dup(spool.file().get()));
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

/// Answers with the report, once the import is over.
Result<Json> run_import(const ApiClient& client, const ImportFlags& flags, const std::string& domain,
                        Progress& progress) {
  TRY_ASSIGN(const Descriptor file, open_source(flags, progress));
  struct stat about{};
  fstat(file.get(), &about);
  if (S_ISDIR(about.st_mode)) return invalid("{} is a folder. Name a file.", quote(flags.source));
  std::uint64_t sent = 0;
  TRY_ASSIGN(const Json started,
             client.upload(import_path(flags, domain), [&](std::span<char> buffer) -> Result<std::size_t> {
               const ssize_t count = read(file.get(), buffer.data(), buffer.size());
               if (count < 0)
                 return unavailable("cannot read {}: {}", quote(flags.source), last_system_error());
               sent += count;
               progress.show("Sending, in MiB", sent >> 20, about.st_size >> 20);
               return count;
             }));

  return client.follow("imports", started, [&](const Json& report) {
    progress.show("Importing, in percent",
                  static_cast<std::uint64_t>(std::strtod(report["progress"].text().c_str(), nullptr) * 100),
                  100);
  });
}

std::string summary(const Json& report, bool is_dry_run) {
  const auto field = [&](std::string_view name) { return printable(plain_text(report[name])); };
  std::string text = fmt::format("Read as {}.\n", field("format"));
  if (is_dry_run && !report["preview"].items().empty()) {
    std::vector<Row> rows{{"ROW", "OUTCOME", "CODE", "CLICKS", "TARGET"}};
    for (const Json& link : report["preview"].items())
      rows.push_back({plain_text(link["row"]), plain_text(link["outcome"]), plain_text(link["short_code"]),
                      plain_text(link["clicks"]), plain_text(link["long_url"])});
    text += '\n' + table(rows) + '\n';
  }
  for (const Json& move : report["domains"].items()) {
    const std::string from = plain_text(move["from"]);
    text += printable(fmt::format("Links {} go on {}: {}.", from.empty() ? "with no domain" : "of " + from,
                                  plain_text(move["to"]), plain_text(move["rows"]))) +
            '\n';
  }
  for (const Json& note : report["notes"].items()) text += printable(plain_text(note)) + '\n';
  return text + fmt::format("{}{} created, {} updated, {} unchanged, {} failed.\n",
                            is_dry_run ? "Nothing was changed. It would be: " : "", field("created"),
                            field("updated"), field("unchanged"), field("failed"));
}

}  // namespace

Exit import_links(const ApiClient& client, const ImportFlags& flags, const std::string& domain, bool json) {
  if (!std::ranges::all_of(flags.columns, [](const std::string& pair) { return contains(pair, '='); }))
    return misused("--column takes FIELD=COLUMN, such as long_url=Page.");
  Progress progress;
  const Result<Json> report = run_import(client, flags, domain, progress);
  progress.finish();
  if (!report) return fail(report.error().message);

  const std::span<const Json> errors = (*report)["errors"].items();
  for (const Json& error : errors)
    fail(fmt::format("Row {}: {} ({})", plain_text(error["row"]), plain_text(error["message"]),
                     plain_text(error["error"])));
  const std::int64_t failed = (*report)["failed"].integer().value_or(0);
  if (failed > std::ssize(errors)) warn(fmt::format("Only the first {} errors are listed.", errors.size()));
  const bool was_read = !(*report)["format"].is_null();
  const Exit printed = json || was_read
                           ? print(json ? report->text() + '\n' : summary(*report, flags.is_dry_run))
                           : Exit::done;
  if (!(*report)["error"].is_null()) {
    const std::string headers = plain_text((*report)["headers"]);
    return fail(plain_text((*report)["message"]) +
                (was_read || headers.empty() ? "" : " Its columns are: " + headers));
  }
  return failed > 0 ? Exit::failed : printed;
}

Exit export_links(const ApiClient& client, const ListFlags& filters, const std::string& format,
                  const std::string& domain) {
  auto parameters = filters.as_parameters(domain);
  parameters.emplace_back("format", format);
  const std::string query = query_string(parameters);
  bool is_printing = true;
  const Result<> done = client.download("/api/v1/export" + query, [&](std::string_view bytes) {
    is_printing = print(bytes) == Exit::done;
    return is_printing ? Result<>() : unavailable("standard output failed");
  });
  if (!is_printing) return Exit::failed;
  return done ? Exit::done : fail(done.error().message);
}

}  // namespace linnet::cli
