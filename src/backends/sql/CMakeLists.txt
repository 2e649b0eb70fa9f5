linnet_library(sql
  SOURCES archive.cpp audit_table.cpp code_scheme.cpp create_transaction.cpp database.cpp delivery_scrub.cpp
    link_erasure.cpp link_table.cpp sql_account_store.cpp sql_delivery_queue.cpp sql_link_store.cpp
    sql_moderation_store.cpp stem_table.cpp
    clicks/fold.cpp clicks/misses.cpp clicks/queries.cpp clicks/segments.cpp clicks/sql_click_store.cpp
    clicks/total_blocks.cpp clicks/totals.cpp clicks/upkeep.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_links linnet_safety linnet_webhooks)
