#include "resolve/redirect_policy.hpp"

#include <fmt/compile.h>

#include <algorithm>

namespace linnet {

std::string_view RedirectPolicy::cache_control(const DestinationView& destination, Instant now,
                                               Buffer& buffer) const {
  const bool is_permanent = destination.redirect_type == RedirectType::moved_permanently ||
                            destination.redirect_type == RedirectType::permanent_redirect;
  if (!is_permanent && cdn_time == Seconds(0)) return "";

  // No cached redirect may outlive the link, not even while the cache revalidates it.
  const Seconds left = std::chrono::floor<Seconds>(destination.lifecycle.expires_at - now);
  const Seconds browser = is_permanent ? std::min(browser_time, left) : Seconds(0);
  char* end = fmt::format_to(buffer.data(), FMT_COMPILE("public, max-age={}"), browser.count());
  if (cdn_time > Seconds(0)) {
    const Seconds fresh = std::min(cdn_time, left);
    end = fmt::format_to(end, FMT_COMPILE(", s-maxage={}, stale-while-revalidate={}"), fresh.count(),
                         std::min(cdn_time, left - fresh).count());
  }
  return {buffer.data(), end};
}

}  // namespace linnet
