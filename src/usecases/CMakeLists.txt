linnet_library(usecases
  PUBLIC linnet_accounts linnet_base linnet_certificates linnet_clicks linnet_doctor linnet_links
         linnet_listing linnet_resolve linnet_safety linnet_transfer linnet_webhooks)
