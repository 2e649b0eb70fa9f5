linnet_library(shards
  SOURCES audit_relay.cpp claims.cpp enrolment.cpp reshard.cpp session.cpp shard_set.cpp sharded_store.cpp
    slot_rows.cpp slot_transfer.cpp spread_create.cpp stores.cpp
  PUBLIC linnet_postgres)
