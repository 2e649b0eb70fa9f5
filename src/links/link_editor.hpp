#pragma once

#include "links/link_copies.hpp"
#include "links/model/spending.hpp"

namespace linnet {

class LinkWriter;

/// For a code that no link has, or whose link the caller may not know of.
Error no_such_link(std::string_view code);
/// For a link that was deleted or erased.
Error link_is_gone(const Link& link);

/// Changes stored links, and answers only once this node's cache has dropped the old version. It checks no
/// rights. Any thread may call.
class LinkEditor {
 public:
  /// Gives a link's new form, or refuses. It may run more than once, on any thread.
  using Edit = std::function<Result<Link>(Link)>;

  LinkEditor(LinkWriter& store, Evict evict, const Clock& clock)
      : store_(store), evict_(std::move(evict)), clock_(clock) {}

  /// The name may be one of the link's extra aliases.
  Future<Result<Link>> change(CallerId by, LinkName name, Edit edit);
  /// The same for whatever row has the name, which may be an alias's.
  Future<Result<Link>> change_row(CallerId by, LinkName name, Edit edit);
  /// Takes one of a link's `max_clicks`, durably. `receipt` is ClickRequest's.
  Future<Result<Spending>> spend_click(LinkKey key, std::string receipt);

 private:
  LinkWriter& store_;
  Evict evict_;
  const Clock& clock_;
};

}  // namespace linnet
