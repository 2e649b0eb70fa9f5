#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/link_bundle.hpp"
#include "clicks/capture/click_pipeline.hpp"
#include "telemetry/top_links.hpp"
#include "usecases/clicks/erase_clicks.hpp"
#include "usecases/clicks/missed_visits.hpp"
#include "usecases/clicks/read_shared_report.hpp"
#include "usecases/clicks/watch_clicks.hpp"
#include "webhooks/dispatcher.hpp"

namespace linnet {

/// Counting clicks, and the questions about them.
struct ClickBundle {
  ClickBundle(const Foundation& on, LinkBundle& links, Dispatcher& webhooks);

  Countries countries;
  CityFiles cities;
  Periodic city_watch;
  TopLinks top_links;
  ClickPipeline pipeline;
  /// Brings the other nodes' clicks to this one's live streams.
  std::optional<Periodic> live_relay;

  ReadStats stats;
  ReadSharedReport shared;
  MissedVisits missed;
  WatchClicks watch;
  EraseClicks erase;
};

}  // namespace linnet
