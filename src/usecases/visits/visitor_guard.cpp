#include "usecases/visits/visitor_guard.hpp"

#include "base/text/text.hpp"
#include "usecases/visits/targeting.hpp"

namespace linnet {

const HostLists& VisitorGuard::file_lists() {
  if (const std::uint64_t version = files_.version(); std::exchange(files_version_, version) != version)
    from_files_ = files_.content();
  return from_files_->hosts;
}

bool VisitorGuard::blocks(std::string_view destination) {
  return std::max(accounts_.directory()->host_lists().match(destination), file_lists().match(destination))
      .blocks;
}

LinkStatus VisitorGuard::status_of(const DestinationView& link, const OptionsView& options,
                                   const Domain& domain, Instant now, std::string_view forwarded_path) {
  if (link.link.domain != default_domain && link.link.workspace != domain.workspace) {
    // Looking for the link may have brought news of the domain.
    const auto* const latest = accounts_.directory()->domain(domain.domain_id());
    if (latest == nullptr || link.link.workspace != latest->workspace) return LinkStatus::deleted;
  }
  const LinkStatus own = link.lifecycle.status_at(now, options.starts_at);
  if ((accounts_.directory()->host_lists().empty() && file_lists().empty()) || own == LinkStatus::deleted)
    return own;

  const auto is_blocked = [&](const auto& choice) {
    const std::string onward = forwarded_path.empty() ? "" : forward(choice.target, forwarded_path, "");
    return blocks(onward.empty() ? choice.target : onward);
  };
  return is_blocked(link) || options.find_rule(is_blocked) || options.find_variant(is_blocked) ||
                 (!options.expired_url.empty() && blocks(options.expired_url))
             ? LinkStatus::banned
             : own;
}

}  // namespace linnet
