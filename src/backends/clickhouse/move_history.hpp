#pragma once

#include "backends/clickhouse/client.hpp"
#include "base/observe/progress.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::clickhouse {

/// Blocks while it copies the clicks that `near` holds, verifies them, and removes them there. Nothing may
/// add or merge segments meanwhile. After a failure it can be run again.
Result<> move_history(SegmentStore& near, Client& client, const ShowProgress& progress);

}  // namespace linnet::clickhouse
