#pragma once

#include <functional>

#include "base/json/json.hpp"
#include "cli/output/progress.hpp"

namespace linnet::cli {

struct Peer {
  /// shlink, yourls or kutt.
  std::string kind;
  std::string url;
  std::string key;
};

/// Pages through a running shortener's API, and gives `keep` each of its links once, as a line of JSON that
/// an import reads.
Result<> fetch_peer_links(const Peer& peer, Progress& progress,
                          const std::function<Result<>(const std::string&)>& keep);

}  // namespace linnet::cli
