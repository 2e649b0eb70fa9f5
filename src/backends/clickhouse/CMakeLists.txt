linnet_library(clickhouse
  SOURCES clickhouse_store.cpp client.cpp intake.cpp marks.cpp move_history.cpp queries.cpp sources.cpp upkeep.cpp
    url.cpp
  PUBLIC linnet_base linnet_clicks
  PRIVATE linnet_http
  EMBED migrations/clickhouse_1.sql)
