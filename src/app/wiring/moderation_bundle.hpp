#pragma once

#include <deque>

#include "app/wiring/foundation.hpp"
#include "app/wiring/link_bundle.hpp"
#include "safety/jobs/purger.hpp"
#include "safety/jobs/scanner.hpp"
#include "usecases/moderation/ban_links.hpp"
#include "usecases/moderation/manage_host_rules.hpp"
#include "usecases/moderation/report_abuse.hpp"
#include "usecases/moderation/review_reports.hpp"

namespace linnet {

/// Reports, bans and rules, and the jobs for safety. All jobs but the survey of stems are the leader's.
struct ModerationBundle {
  ModerationBundle(const Foundation& on, SafetyBundle& safety, LinkBundle& links);

  Moderator moderator;
  Bans bans;

  ReportAbuse report;
  ReviewReports review;
  ManageHostRules rules;
  BanLinks ban;

  std::optional<Scanner> scanner;
  std::optional<Purger> purger;
  std::deque<Periodic> jobs;
};

}  // namespace linnet
