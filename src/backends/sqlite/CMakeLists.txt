linnet_library(sqlite
  SOURCES connection.cpp create_ledger.cpp database_file.cpp link_list.cpp link_repair.cpp link_table.cpp
    page_reader.cpp raw_copy.cpp salvage.cpp schema.cpp snapshots.cpp sqlite_link_store.cpp sqlite_outbox.cpp target_index.cpp
  PUBLIC linnet_sql
  PRIVATE SQLite::SQLite3
  EMBED migrations/clicks_1.sql migrations/clicks_2.sql migrations/clicks_3.sql migrations/links_1.sql
    migrations/links_2.sql migrations/links_3.sql migrations/outbox_1.sql)
