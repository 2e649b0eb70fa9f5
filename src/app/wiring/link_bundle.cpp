#include "app/wiring/link_bundle.hpp"

namespace linnet {
namespace {

LinkPolicy link_policy(const Foundation& on) {
  LinkPolicy policy = on.settings.links;
  policy.targets.is_custom_domain = [&accounts = on.accounts, &base = on.base_url.url()](const Host& host) {
    return accounts.directory()->domain_serving(host.without_final_dots(), base.host.text()) != nullptr;
  };
  return policy;
}

CacheOptions cache_options(const Foundation& on) {
  CacheOptions options = on.settings.cache;
  if (!on.kind.follows_links()) options.filter_bytes = 0;
  if (on.kind.has_peers()) options.busy_feed_interval = Milliseconds(8);
  return options;
}

}  // namespace

LinkBundle::LinkBundle(const Foundation& on, SafetyBundle& safety, const FeedPosition& feed_end)
    : policy(link_policy(on)),
      resolver({on.links(), on.links(), on.links()}, feed_end, cache_options(on), on.clock, on.log,
               on.metrics, {on.backends.copies(), std::bind_front(&Accounts::reach, &on.accounts)}),
      evict(std::bind_front(&Resolver::evict, &resolver)),
      external_ids(on.links(), on.links(), std::bind_front(&Resolver::pause, &resolver), on.clock),
      creator(on.backends.writer(), external_ids, evict, on.backends.shared_cache.get(), on.clock,
              on.metrics),
      editor(on.backends.writer(), evict, on.clock),
      lister({.folder = on.settings.data_directory + "/index"}, on.links(), on.links(), on.backends.clicks(),
             on.clock, on.metrics),
      bulk_lane(on.metrics),
      names(on.links(), on.links(), external_ids, creator, editor, safety.checker),
      storing(creator, editor, names, safety.checker, on.accounts),
      create(policy, storing, names, safety.checker, on.passwords, on.clock, on.metrics),
      try_alias(on.links(), on.links(), safety.checker),
      find(on.links(),
           on.backends.shared_cache ? FindCopies(std::bind_front(&Resolver::find, &resolver)) : nullptr),
      list(lister, on.links(), external_ids, on.backends.clicks(), safety.checker, on.clock),
      describe(on.backends.clicks(), safety.checker),
      edit(policy, editor, names, safety.checker, on.passwords),
      edit_jobs({lister, on.links(), editor, edit, safety.checker, on.accounts, on.clock}),
      edit_many(policy, list, edit, edit_jobs, on.clock),
      shares(on.accounts, find, list, on.passwords),
      retag(policy, list, edit_jobs, shares),
      duplicate(find, create),
      move(find, names, editor, on.links(), on.links(), safety.checker),
      audit(on.links(), find, on.accounts),
      archiver(on.links(), policy.archive_after, on.clock, on.metrics),
      archiving(
          "archiver", std::chrono::minutes(10),
          Periodic::only_while(on.backends.leadership(), std::bind_front(&LinkArchiver::step, &archiver))) {}

}  // namespace linnet
