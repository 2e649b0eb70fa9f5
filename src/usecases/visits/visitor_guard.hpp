#pragma once

#include "accounts/accounts.hpp"
#include "resolve/destination.hpp"
#include "safety/checks/list_files.hpp"

namespace linnet {

/// Holds visits against the block lists and the domains as they stand. Nothing here waits. Each HTTP thread
/// has its own.
class VisitorGuard {
 public:
  VisitorGuard(const Accounts& accounts, const ListFiles& files) : accounts_(accounts), files_(files) {}

  /// The link's own status, unless the lists block any of its destinations, with the path that is forwarded.
  /// A link that an earlier owner of its domain left behind counts as deleted.
  LinkStatus status_of(const DestinationView& link, const OptionsView& options, const Domain& domain,
                       Instant now, std::string_view forwarded_path = {});

  /// Whether the lists block a destination, as they stand.
  bool blocks(std::string_view destination);

 private:
  const HostLists& file_lists();

  Accounts::Reader accounts_;
  const ListFiles& files_;
  std::uint64_t files_version_ = files_.version();
  std::shared_ptr<const ListFiles::Content> from_files_ = files_.content();
};

}  // namespace linnet
