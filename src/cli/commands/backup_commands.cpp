#include "cli/commands/backup_commands.hpp"

#include "app/data/backup.hpp"
#include "base/text/time_text.hpp"
#include "cli/local_server.hpp"
#include "cli/output/progress.hpp"

namespace linnet::cli {
namespace {

enum class Direction : std::uint8_t { out, in };

Result<BackupOrder> read_order(const SettingSources& sources, const std::string& file, bool replaces,
                               Direction direction) {
  TRY_ASSIGN(const auto loaded, load_settings(sources));
  if (!loaded.settings.store.url.empty())
    return invalid(
        "With store.url set, the data is in PostgreSQL. Use its own tools, as docs/guides/backups.md says.");
  TRY_ASSIGN(const std::string directory,
             store_directory(loaded.settings.data_directory, sources, direction == Direction::out));
  return BackupOrder{file, directory, replaces, loaded.settings.codes};
}

}  // namespace

Exit back_up_data(const SettingSources& sources, const std::string& file, bool replaces) {
  const Result<BackupOrder> order = read_order(sources, file, replaces, Direction::out);
  if (!order) return misused(order.error().message);
  Progress progress;
  const Result<> done = back_up(*order, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!done) return fail(done.error().message);
  return print(fmt::format("Wrote {}. It holds the server's keys, so keep it private. Its data is from {}.\n",
                           file, order->data_directory));
}

Exit restore_data(const SettingSources& sources, const std::string& file, bool replaces) {
  const Result<BackupOrder> order = read_order(sources, file, replaces, Direction::in);
  if (!order) return misused(order.error().message);
  Progress progress;
  const Result<Restored> done = restore(*order, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!done) return fail(done.error().message);
  return print(fmt::format(
      "Restored the data of {}. Links: {}. It is in {}.{}\n", format_rfc3339(done->made_at), done->links,
      order->data_directory,
      done->replaced.empty() ? "" : fmt::format(" What was there before is in {}.", done->replaced)));
}

}  // namespace linnet::cli
