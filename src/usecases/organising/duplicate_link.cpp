#include "usecases/organising/duplicate_link.hpp"

namespace linnet {
namespace {

void fill_in(LinkRequest& request, Link original, Instant now) {
  original.aliases.clear();
  original.external_id.clear();
  if (original.lifecycle.expires_at <= now) original.lifecycle.expires_at = Lifecycle::never;
  request.has_copied_password = request.details.get(&LinkOptions::password_hash) == nullptr;
  for (const LinkField* const field : link_fields()) {
    if (!request.details.has_or_clears(*field)) request.details.copy(*field, original);
  }
}

}  // namespace

Future<Result<CreateAnswers>> DuplicateLink::duplicate(const CallContext& call, LinkName original,
                                                       CreateOrder order) {
  CO_TRY(call.require(Right::edit));
  CO_TRY_ASSIGN(Link link, co_await links_.get(call, std::move(original)));
  if (is_moderated(link.lifecycle.state))
    co_return forbidden("A link that is quarantined or banned cannot be duplicated.");
  if (Result<LinkRequest>& request = order.items.front()) fill_in(*request, std::move(link), call.now);
  co_return co_await creating_.create(call, std::move(order));
}

}  // namespace linnet
