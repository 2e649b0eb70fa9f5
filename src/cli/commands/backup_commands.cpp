#include "cli/commands/backup_commands.hpp"

#include "app/data/backup.hpp"
#include "app/data/data_directory.hpp"
#include "base/text/time_text.hpp"
#include "cli/local_server.hpp"
#include "cli/output/progress.hpp"

namespace linnet::cli {
namespace {

Result<BackupOrder> read_order(const SettingSources& sources, const std::string& file, bool replaces) {
  TRY_ASSIGN(const auto loaded, load_settings(sources));
  if (!loaded.settings.store.url.empty())
    return invalid(
        "With store.url set, the data is in PostgreSQL. Use its own tools, as docs/guides/backups.md says.");
  return BackupOrder{file, data_directory_with(links_file, loaded.settings.data_directory, sources), replaces,
                     loaded.settings.codes};
}

}  // namespace

Exit back_up_data(const SettingSources& sources, const std::string& file, bool replaces) {
  const Result<BackupOrder> order = read_order(sources, file, replaces);
  if (!order) return misused(order.error().message);
  Progress progress;
  const Result<> done = back_up(*order, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!done) return fail(done.error().message);
  return print(fmt::format("Wrote {}. It holds the server's keys, so keep it private.\n", file));
}

Exit restore_data(const SettingSources& sources, const std::string& file, bool replaces) {
  const Result<BackupOrder> order = read_order(sources, file, replaces);
  if (!order) return misused(order.error().message);
  Progress progress;
  const Result<Restored> done = restore(*order, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!done) return fail(done.error().message);
  return print(fmt::format(
      "Restored the data of {}. Links: {}.{}\n", format_rfc3339(done->made_at), done->links,
      done->replaced.empty() ? "" : fmt::format(" What was there before is in {}.", done->replaced)));
}

}  // namespace linnet::cli
