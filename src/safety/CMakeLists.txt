linnet_library(safety
  SOURCES audit_follower.cpp bans.cpp challenge.cpp dns.cpp limiter.cpp list_files.cpp look_up_turns.cpp
    purger.cpp rate_table.cpp reputation.cpp scanner.cpp stem_survey.cpp threats.cpp vetter.cpp
  PUBLIC linnet_accounts linnet_base linnet_links
  PRIVATE PkgConfig::cares PkgConfig::psl
  EMBED shorteners.txt ${BRAND_LIST})
target_compile_definitions(linnet_safety PRIVATE CARES_NO_DEPRECATED)
