linnet_library(webhooks
  SOURCES dispatcher.cpp webhook_rules.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_links)
