linnet_library(clicks
  SOURCES agent_rules.cpp batch_builder.cpp bots.cpp calendar.cpp click_batch.cpp click_events.cpp click_folder.cpp
          click_pipeline.cpp countries.cpp enricher.cpp link_ranking.cpp live_feed.cpp outbox_writer.cpp
          mail_networks.cpp overviews.cpp pattern_set.cpp roll_up.cpp sampler.cpp stats_service.cpp tally.cpp
          visitor_keys.cpp visitor_sketch.cpp
  PUBLIC absl::flat_hash_map absl::time linnet_base linnet_links
  PRIVATE PkgConfig::maxminddb PkgConfig::re2 PkgConfig::yaml
  EMBED ${UAP_CORE_RULES} ${AGENT_PATTERNS} ${MAIL_NETWORKS})
