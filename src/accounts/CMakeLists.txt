linnet_library(accounts
  SOURCES admin_key.cpp
  PUBLIC linnet_base linnet_links)
