linnet_library(postgres
  PUBLIC absl::node_hash_map linnet_sql
  PRIVATE PkgConfig::pq
  EMBED migrations/postgres_1.sql migrations/postgres_2.sql migrations/postgres_3.sql migrations/postgres_4.sql
    migrations/postgres_5.sql migrations/postgres_6.sql migrations/postgres_7.sql migrations/postgres_8.sql
    migrations/postgres_9.sql)
