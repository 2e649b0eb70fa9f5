#pragma once

#include "safety/jobs/purger.hpp"
#include "safety/safety_options.hpp"

namespace linnet::cdn {

/// The options must name a kind.
std::vector<CdnCache> caches_of(const CdnOptions& options);

}  // namespace linnet::cdn
