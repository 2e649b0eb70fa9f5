linnet_library(postgres
  SOURCES answer_table.cpp columns.cpp connection.cpp coordination.cpp create_ledger.cpp holdings.cpp link_list.cpp
    link_table.cpp move_in.cpp pool.cpp schema.cpp server.cpp shard.cpp slot_map.cpp
  PUBLIC absl::node_hash_map linnet_sql
  PRIVATE PkgConfig::pq
  EMBED migrations/postgres_1.sql migrations/postgres_2.sql)
