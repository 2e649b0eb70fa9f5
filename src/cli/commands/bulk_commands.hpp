#pragma once

#include <optional>
#include <string>

#include "cli/commands/link_commands.hpp"

namespace linnet::cli {

struct EditAllFlags {
  /// OLD=NEW
  std::optional<std::string> hosts;
  bool removes = false;
  bool restores = false;
  bool is_dry_run = false;
};

/// `linnet links edit-all` and `linnet tag …`.
class BulkCommands {
 public:
  BulkCommands(const ApiClient& client, bool json) : client_(client), json_(json) {}

  [[nodiscard]] Exit edit_all(ListFlags chosen, const std::string& domain, const LinkFlags& changes,
                              const EditAllFlags& flags) const;
  [[nodiscard]] Exit list_tags() const;
  /// With no new name, the tag goes.
  [[nodiscard]] Exit replace_tag(const std::string& tag, const std::optional<std::string>& name) const;

 private:
  /// Starts an edit, waits for its end, and prints its report.
  [[nodiscard]] Exit run(std::string_view method, const std::string& path, std::string body) const;

  const ApiClient& client_;
  bool json_;
};

}  // namespace linnet::cli
