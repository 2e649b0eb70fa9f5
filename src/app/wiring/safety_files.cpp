#include "app/wiring/safety_files.hpp"

namespace linnet {

Result<SafetyFiles> SafetyFiles::open(const SafetyOptions& options, const Log& log) {
  TRY_ASSIGN(auto lists, ListFiles::open(options, log));
  TRY_ASSIGN(Countries networks, options.limits.network_database.empty()
                                     ? Countries()
                                     : Countries::open(options.limits.network_database));
  return SafetyFiles{std::move(lists), std::move(networks)};
}

}  // namespace linnet
