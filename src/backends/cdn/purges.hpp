#pragma once

#include "safety/jobs/purger.hpp"
#include "safety/safety_options.hpp"

namespace linnet::cdn {

/// A client for each CDN cache that the options name: Cloudflare's zones, Fastly's services, or caches that
/// take HTTP PURGE. The options must name a kind of CDN. The clients' calls block.
std::vector<CdnCache> caches_of(const CdnOptions& options);

}  // namespace linnet::cdn
