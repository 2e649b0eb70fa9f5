#include "usecases/moderation/ban_links.hpp"

#include "safety/store/moderation_store.hpp"
#include "usecases/links/short_urls.hpp"

namespace linnet {

Future<Result<>> BanLinks::ban_one(const CallContext& call, std::string short_url) {
  CO_TRY(call.require(Right::administer));
  CO_TRY_ASSIGN(const Link link, co_await link_at(links_, call, std::move(short_url)));
  LinkName name = LinkName::of(link);
  CO_TRY(co_await moderator_.ban(call.caller.id, std::move(name)));
  co_return Done{};
}

Future<Result<Link>> BanLinks::release(const CallContext& call, std::string short_url) {
  CO_TRY(call.require(Right::administer));
  CO_TRY_ASSIGN(const Link before, co_await link_at(links_, call, std::move(short_url)));
  LinkName name = LinkName::of(before);
  CO_TRY_ASSIGN(Link link,
                co_await moderator_.set_state(call.caller.id, std::move(name), Moderator::released));
  CO_TRY(co_await store_.resolve_reports(link.id, "released"));
  co_return link;
}

Future<Result<std::size_t>> BanLinks::ban_links_of(const CallContext& call, CallerId creator) {
  CO_TRY(call.require(Right::administer));
  if (creator < CallerId{first_creator})
    co_return invalid("Only the links of a user or of a key can be banned together.");
  co_return co_await bans_.ban_links_of(creator, call.caller.id);
}

}  // namespace linnet
