#include "api/pages/visitor_guard.hpp"

#include "api/pages/targeting.hpp"
#include "base/text.hpp"

namespace linnet::api {

std::optional<Error> VisitorGuard::admit_look_up(const IpAddress& address, Instant now) {
  if (const Seconds wait = limiter_.wait_for(LimitName::unknown_codes, address, now); wait > Seconds(0))
    return limiter_.refusal(LimitName::unknown_codes, wait);
  return admit(address, now);
}

LinkStatus VisitorGuard::status_of(const DestinationView& link, const OptionsView& options, Instant now,
                                   std::string_view forwarded_path) {
  const LinkStatus own = link.lifecycle.status_at(now, options.starts_at);
  if (const std::uint64_t version = files_.version(); std::exchange(files_version_, version) != version)
    from_files_ = files_.content();
  const HostLists& rules = accounts_.directory()->host_lists();
  if ((rules.empty() && from_files_->hosts.empty()) || own == LinkStatus::deleted) return own;
  const auto is_blocked = [&](const auto& choice) {
    const std::string onward = forwarded_path.empty() ? "" : forward(choice.target, forwarded_path, "");
    const std::string_view target = onward.empty() ? choice.target : onward;
    return std::max(rules.match(target), from_files_->hosts.match(target)).blocks;
  };
  return is_blocked(link) || options.find_rule(is_blocked) || options.find_variant(is_blocked)
             ? LinkStatus::banned
             : own;
}

std::string VisitorGuard::report_url(const Domain& domain, std::string_view encoded_code) const {
  const WebUrl& base = base_url_.url();
  const std::string root = base.text();
  const std::string short_url =
      (domain.host.empty() ? root : base.scheme + "://" + domain.host + '/') + std::string(encoded_code);
  // The server may not know its own address, and on its default domain it need not.
  return fmt::format("{}app/report?short_url={}", domain.host.empty() ? base.rest : root,
                     percent_encode(short_url, is_unreserved));
}

}  // namespace linnet::api
