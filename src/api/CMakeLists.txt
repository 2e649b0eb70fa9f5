linnet_library(api
  SOURCES base_url.cpp errors.cpp site.cpp
          native/api_call.cpp native/click_json.cpp native/click_routes.cpp native/create_routes.cpp
          native/link_fields.cpp native/link_json.cpp native/link_routes.cpp native/live_routes.cpp
          native/native_api.cpp native/server_routes.cpp native/stats_parameters.cpp native/stats_routes.cpp
          pages/notice.cpp pages/service_pages.cpp pages/visitor_routes.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http linnet_links linnet_resolve
  EMBED pages/icon.svg pages/notice.html)
