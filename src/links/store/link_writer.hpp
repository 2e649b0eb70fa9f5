#pragma once

#include <functional>

#include "base/async/future.hpp"
#include "links/codes/code_format.hpp"
#include "links/model/audit.hpp"
#include "links/model/creation.hpp"
#include "links/model/spending.hpp"

namespace linnet {

/// Creates and changes links. A write is durable, and in the change feed and the audit log, before it is
/// answered. Any thread may call. An outage is `unavailable`.
class LinkWriter {
 public:
  /// Gives a link's new form, or refuses. It may run more than once, on any thread.
  using Edit = std::function<Result<Link>(Link)>;

  virtual ~LinkWriter() = default;

  [[nodiscard]] virtual const CodeScheme& code_scheme() const = 0;

  /// No id is ever leased twice. A database may have been put back to a snapshot while it was stopped, so the
  /// first lease after it starts takes a `rollback_step`.
  virtual Future<Result<IdBlock>> lease_ids(std::uint64_t count) = 0;

  /// Answers each item in order: nothing if its code is taken, its external id is claimed, its stem is
  /// another's or it has no link, and nothing was recorded for it. If the key has recorded another
  /// fingerprint for any item, the whole batch is refused. A generated code counts as taken while the
  /// database that would hold it is down.
  virtual Future<Result<Outcomes>> create(CreateBatch batch) = 0;

  /// Nothing if there is no such link. No other write comes between the read and the write.
  virtual Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) = 0;

  /// Takes one of an active link's `max_clicks`. Nothing if there is no such link.
  virtual Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) = 0;
};

}  // namespace linnet
