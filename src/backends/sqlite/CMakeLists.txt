linnet_library(sqlite
  SOURCES archive.cpp audit_table.cpp connection.cpp create_transaction.cpp database.cpp link_erasure.cpp
          link_list.cpp link_table.cpp schema.cpp sqlite_account_store.cpp sqlite_delivery_queue.cpp
          sqlite_link_store.cpp sqlite_outbox.cpp target_index.cpp
          clicks/fold.cpp clicks/misses.cpp clicks/queries.cpp clicks/segments.cpp
          clicks/sqlite_click_store.cpp clicks/total_blocks.cpp clicks/upkeep.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_links linnet_webhooks
  PRIVATE SQLite::SQLite3
  EMBED migrations/clicks_1.sql migrations/links_1.sql migrations/outbox_1.sql)
