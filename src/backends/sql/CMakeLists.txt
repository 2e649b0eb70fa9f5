linnet_library(sql
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_links linnet_safety linnet_webhooks)
