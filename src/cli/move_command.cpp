#include "cli/move_command.hpp"

#include "app/move.hpp"
#include "cli/progress.hpp"

namespace linnet::cli {

Exit move_data(const SettingSources& sources, const std::string& url) {
  const auto loaded = load_settings(sources);
  if (!loaded) return misused(loaded.error().message);
  if (const Result<> checked = postgres::check_url(url); !checked)
    return misused("--to: " + checked.error().message);

  Progress progress;
  const Result<> moved =
      move_to_postgres(loaded->settings.data_directory, url, std::bind_front(&Progress::show, &progress));
  progress.finish();
  if (!moved) return fail(moved.error().message);
  return print(
      "Everything was moved and verified. Start each node with store.url (LINNET_STORE_URL) set to that "
      "URL.\n");
}

}  // namespace linnet::cli
