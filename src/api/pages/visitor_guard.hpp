#pragma once

#include "accounts/accounts.hpp"
#include "api/base_url.hpp"
#include "resolve/destination.hpp"
#include "safety/limiter.hpp"
#include "safety/list_files.hpp"

namespace linnet::api {

/// What is asked of every visit for safety's sake. Nothing here waits. Each HTTP thread has its own.
class VisitorGuard {
 public:
  VisitorGuard(const Accounts& accounts, const ListFiles& files, Limiter& limiter, const BaseUrl& base_url)
      : accounts_(accounts), files_(files), limiter_(limiter), base_url_(base_url) {}

  /// So that `admit` and the look in the cache before it wait for memory together.
  void expect(const IpAddress& address) const { limiter_.expect(LimitName::redirects, address); }
  /// Counts a visit. Nothing if the address may make it.
  std::optional<Error> admit(const IpAddress& address, Instant now) {
    const Grant grant = limiter_.take_here(LimitName::redirects, address, now);
    return grant.granted > 0 ? std::nullopt
                             : std::optional(limiter_.refusal(LimitName::redirects, grant.time_left));
  }

  /// The same for a code that is not in the cache, which an address that is scanning may not ask for.
  std::optional<Error> admit_look_up(const IpAddress& address, Instant now);
  void note_unknown(const IpAddress& address, Instant now) {
    limiter_.take_here(LimitName::unknown_codes, address, now);
  }

  /// The link's own, unless the lists block any of its destinations, with the path that is forwarded.
  LinkStatus status_of(const DestinationView& link, const OptionsView& options, Instant now,
                       std::string_view forwarded_path = {});

  /// Of the form, filled in for this link.
  [[nodiscard]] std::string report_url(const Domain& domain, std::string_view encoded_code) const;

 private:
  Accounts::Reader accounts_;
  const ListFiles& files_;
  Limiter& limiter_;
  const BaseUrl& base_url_;
  std::uint64_t files_version_ = files_.version();
  std::shared_ptr<const ListFiles::Content> from_files_ = files_.content();
};

}  // namespace linnet::api
