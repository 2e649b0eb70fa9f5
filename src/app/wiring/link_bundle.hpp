#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/safety_bundle.hpp"
#include "base/async/periodic.hpp"
#include "links/link_archiver.hpp"
#include "listing/link_lister.hpp"
#include "resolve/resolver.hpp"
#include "usecases/links/create_links.hpp"
#include "usecases/links/describe_links.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/read_audit.hpp"
#include "usecases/links/try_alias.hpp"
#include "usecases/organising/duplicate_link.hpp"
#include "usecases/organising/edit_many_links.hpp"
#include "usecases/organising/move_link.hpp"
#include "usecases/organising/retag_links.hpp"

namespace linnet {

/// Finding, making and changing links.
struct LinkBundle {
  LinkBundle(const Foundation& on, SafetyBundle& safety, const FeedPosition& feed_end);

  LinkPolicy policy;
  Resolver resolver;
  Evict evict;
  ExternalIds external_ids;
  LinkCreator creator;
  LinkEditor editor;
  LinkLister lister;
  FairQueue bulk_lane;
  LinkNames names;
  StoreNewLinks storing;
  CreateLinks create;
  TryAlias try_alias;
  FindLinks find;
  ListLinks list;
  DescribeLinks describe;
  EditLinks edit;
  EditJobs edit_jobs;
  EditManyLinks edit_many;
  ManageShares shares;
  RetagLinks retag;
  DuplicateLink duplicate;
  MoveLink move;
  ReadAudit audit;

  LinkArchiver archiver;
  Periodic archiving;
};

}  // namespace linnet
