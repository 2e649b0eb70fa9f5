linnet_library(postgres
  SOURCES columns.cpp connection.cpp coordination.cpp create_ledger.cpp link_list.cpp link_table.cpp move_in.cpp
    pool.cpp postgres_link_store.cpp schema.cpp server.cpp
  PUBLIC absl::node_hash_map linnet_sql
  PRIVATE PkgConfig::pq
  EMBED migrations/postgres_1.sql)
