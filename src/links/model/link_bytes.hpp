// A whole link as bytes, for Redis and for other regions. Nodes of different versions read each other's.

#pragma once

#include "base/bytes/varint.hpp"
#include "links/model/link.hpp"

namespace linnet {

void encode_link(VarintWriter& out, const Link& link);
/// It means nothing if the reader has failed afterwards.
Link decode_link(VarintReader& in);

}  // namespace linnet
