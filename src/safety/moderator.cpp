#include "safety/moderator.hpp"

namespace linnet {

Future<Result<Link>> Moderator::set_state(CallerId by, LinkName name, Decide decide, std::string reason) {
  bool has_changed = false;
  LinkEditor::Edit apply = [&](Link latest) -> Result<Link> {
    const LinkState state = latest.is_erased() ? latest.lifecycle.state : decide(latest);
    has_changed = std::exchange(latest.lifecycle.state, state) != state;
    return latest;
  };
  CO_TRY_ASSIGN(Link link, co_await editor_.change(by, std::move(name), std::move(apply)));
  if (has_changed) co_await safety_.note(link, std::move(reason));
  co_return link;
}

}  // namespace linnet
