linnet_library(shards
  PUBLIC linnet_postgres)
