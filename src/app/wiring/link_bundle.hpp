#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/safety_bundle.hpp"
#include "base/async/periodic.hpp"
#include "links/link_archiver.hpp"
#include "resolve/resolver.hpp"
#include "usecases/links/create_links.hpp"
#include "usecases/links/describe_links.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/read_audit.hpp"
#include "usecases/links/retag_links.hpp"
#include "usecases/links/try_alias.hpp"

namespace linnet {

/// Finding, making and changing links.
struct LinkBundle {
  LinkBundle(const Foundation& on, SafetyBundle& safety, const FeedPosition& feed_end);

  LinkPolicy policy;
  Resolver resolver;
  Evict evict;
  LinkCreator creator;
  LinkEditor editor;
  StoreNewLinks storing;

  CreateLinks create;
  TryAlias try_alias;
  FindLinks find;
  ListLinks list;
  DescribeLinks describe;
  EditLinks edit;
  RetagLinks retag;
  ReadAudit audit;

  LinkArchiver archiver;
  Periodic archiving;
};

}  // namespace linnet
