#include "app/wiring/import_bundle.hpp"

namespace linnet {

ImportBundle::ImportBundle(const Foundation& on, SafetyBundle& safety, LinkBundle& links)
    : take_links(links.policy, on.links(), on.links(), links.storing, links.names, safety.checker, on.clock),
      files({.links = take_links,
             .finder = links.find,
             .clicks = on.backends.clicks(),
             .accounts = on.accounts,
             .clock = on.clock,
             .takes_history = !on.kind.counts_in_clickhouse},
            on.settings.data_directory) {}

}  // namespace linnet
