linnet_library(webhooks
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_links)
