#pragma once

#include "cli/api_client.hpp"
#include "cli/commands/link_commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/peer_links.hpp"

namespace linnet::cli {

struct ImportFlags {
  /// A file, - for standard input, or a peer's address.
  std::string source;
  /// Empty for a file.
  std::string peer_kind;
  std::string peer_key;
  bool is_dry_run = false;
  bool trusts_targets = false;
  std::string on_conflict;
  std::string zone;
  std::string date_order;
  /// Each is OLD=NEW, or FIELD=COLUMN.
  std::vector<std::string> domain_map;
  std::vector<std::string> columns;
};

Exit import_links(const ApiClient& client, const ImportFlags& flags, const std::string& domain, bool json);

/// To standard output.
Exit export_links(const ApiClient& client, const ListFlags& filters, const std::string& format,
                  const std::string& domain);

}  // namespace linnet::cli
