#include "cli/local_server.hpp"

#include "app/data/data_directory.hpp"

namespace linnet::cli {

bool is_usual_data_directory(const std::string& path, const SettingSources& sources) {
  SettingSources plain;
  if (const auto home = sources.environment.find("HOME"); home != sources.environment.end())
    plain.environment.insert(*home);
  const auto usual = load_settings(plain);
  return usual && usual->settings.data_directory == path;
}

std::string data_directory_with(std::string_view sign, const std::string& own,
                                const SettingSources& sources) {
  const std::string of_service = "/var/lib/linnet";

  const auto names_it = [](const std::string& assignment) { return assignment.starts_with("data.dir"); };
  const bool is_named = std::ranges::any_of(sources.assignments, names_it) ||
                        sources.environment.contains("LINNET_DATA_DIR") ||
                        !is_usual_data_directory(own, sources);
  return is_named || file_exists(path_in(own, sign)) || !file_exists(path_in(of_service, sign)) ? own
                                                                                                : of_service;
}

}  // namespace linnet::cli
