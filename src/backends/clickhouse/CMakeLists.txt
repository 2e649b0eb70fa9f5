linnet_library(clickhouse
  PUBLIC linnet_base linnet_clicks
  PRIVATE linnet_http
  EMBED migrations/clickhouse_1.sql migrations/clickhouse_2.sql)
