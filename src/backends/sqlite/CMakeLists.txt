linnet_library(sqlite
  SOURCES connection.cpp create_transaction.cpp database.cpp link_list.cpp link_table.cpp schema.cpp
          sqlite_click_store.cpp sqlite_link_store.cpp target_index.cpp
  PUBLIC linnet_base linnet_clicks linnet_links
  PRIVATE SQLite::SQLite3
  EMBED migrations/clicks_1.sql migrations/links_1.sql)
