linnet_library(sqlite
  PUBLIC linnet_sql
  PRIVATE SQLite::SQLite3
  EMBED migrations/clicks_1.sql migrations/clicks_2.sql migrations/clicks_3.sql migrations/clicks_4.sql
    migrations/links_1.sql migrations/links_2.sql migrations/links_3.sql migrations/links_4.sql migrations/links_5.sql
    migrations/links_6.sql migrations/links_7.sql migrations/links_8.sql migrations/links_9.sql
    migrations/outbox_1.sql)
