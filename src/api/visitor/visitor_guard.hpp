#pragma once

#include "accounts/accounts.hpp"
#include "api/base_url.hpp"
#include "resolve/destination.hpp"
#include "safety/checks/list_files.hpp"
#include "safety/limits/challenge.hpp"
#include "safety/limits/limiter.hpp"

namespace linnet::api {

/// What is asked of every visit for safety's sake. Nothing here waits. Each HTTP thread has its own.
class VisitorGuard {
 public:
  /// All of it must outlive the guard.
  struct Parts {
    const Accounts& accounts;
    const ListFiles& files;
    Limiter& limiter;
    const Challenges& challenges;
    const BaseUrl& base_url;
    /// Of the threat service.
    std::string_view advisory_url;
  };

  explicit VisitorGuard(const Parts& parts) : parts_(parts), accounts_(parts.accounts) {}

  [[nodiscard]] Limiter& limiter() const { return parts_.limiter; }
  [[nodiscard]] const Challenges& challenges() const { return parts_.challenges; }
  [[nodiscard]] std::string_view advisory_url() const { return parts_.advisory_url; }

  /// The link's own, unless the lists block any of its destinations, with the path that is forwarded. A link
  /// that an earlier owner of its domain left behind counts as deleted.
  LinkStatus status_of(const DestinationView& link, const OptionsView& options, const Domain& domain,
                       Instant now, std::string_view forwarded_path = {});

  /// Whether the lists block a destination, as they stand.
  bool blocks(std::string_view destination);

  /// Of the form, filled in for this link.
  [[nodiscard]] std::string report_url(const Domain& domain, std::string_view encoded_code) const;

 private:
  const HostLists& file_lists();

  Parts parts_;
  Accounts::Reader accounts_;
  std::uint64_t files_version_ = parts_.files.version();
  std::shared_ptr<const ListFiles::Content> from_files_ = parts_.files.content();
};

}  // namespace linnet::api
