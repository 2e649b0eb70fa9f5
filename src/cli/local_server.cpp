#include "cli/local_server.hpp"

#include <unistd.h>

#include "app/data/data_directory.hpp"
#include "app/machine.hpp"

namespace linnet::cli {

bool is_usual_data_directory(const std::string& path, const SettingSources& sources) {
  SettingSources plain;
  if (const auto home = sources.environment.find("HOME"); home != sources.environment.end())
    plain.environment.insert(*home);
  const auto usual = load_settings(plain);
  return usual && usual->settings.data_directory == path;
}

namespace {

constexpr const char* of_service = "/var/lib/linnet";

bool is_named(const std::string& directory, const SettingSources& sources) {
  const auto names_it = [](const std::string& assignment) { return assignment.starts_with("data.dir"); };
  // Whoever sets another home folder, as a script may, means to keep away from this machine's real data.
  const auto home = sources.environment.find("HOME");
  const bool has_other_home = home != sources.environment.end() && home->second != home_directory();
  return has_other_home || std::ranges::any_of(sources.assignments, names_it) ||
         sources.environment.contains("LINNET_DATA_DIR") || !is_usual_data_directory(directory, sources);
}

}  // namespace

std::string data_directory_with(std::string_view sign, const std::string& own,
                                const SettingSources& sources) {
  return is_named(own, sources) || file_exists(path_in(own, sign)) || !file_exists(path_in(of_service, sign))
             ? own
             : of_service;
}

Result<std::string> store_directory(const std::string& own, const SettingSources& sources,
                                    bool may_take_running) {
  const bool has_service =
      access(of_service, R_OK | X_OK) == 0 || (geteuid() == 0 && file_exists("/etc/linnet/linnet.toml"));
  if (!has_service || is_named(own, sources)) return own;
  if (!file_exists(path_in(own, links_file))) return of_service;
  const bool is_own_running = file_exists(path_in(own, address_file));
  if (may_take_running && is_own_running != file_exists(path_in(of_service, address_file)))
    return is_own_running ? own : of_service;
  return invalid("There is data in {}, and the service keeps its own in {}. Say which you mean, with --data.",
                 own, of_service);
}

}  // namespace linnet::cli
