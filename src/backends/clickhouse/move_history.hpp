#pragma once

#include "backends/clickhouse/client.hpp"
#include "base/observe/progress.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::clickhouse {

/// Copies the clicks in `near`, the SQL click store, to ClickHouse, verifies them, and removes them from
/// `near`. Nothing may add or merge segments meanwhile. Blocks, and can be run again after a failure.
Result<> move_history(SegmentStore& near, Client& client, const ShowProgress& progress);

}  // namespace linnet::clickhouse
