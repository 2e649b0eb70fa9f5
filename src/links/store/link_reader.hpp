#pragma once

#include "base/async/future.hpp"
#include "links/codes/code_format.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// Finds single links. A read sees every write that was answered before it was asked. Any thread may call. An
/// outage is `unavailable`.
class LinkReader {
 public:
  virtual ~LinkReader() = default;

  [[nodiscard]] virtual const CodeScheme& code_scheme() const = 0;

  /// Both answer in order, tombstones included.
  virtual Future<Result<Links>> find(std::vector<LinkKey> keys) = 0;
  virtual Future<Result<Links>> find_by_id(std::vector<LinkId> ids) = 0;
};

}  // namespace linnet
