linnet_library(http
  SOURCES body.cpp body_decoder.cpp client.cpp connection.cpp endpoint.cpp event_loop.cpp request.cpp
          request_head.cpp response.cpp server.cpp trusted_proxies.cpp worker.cpp
  PUBLIC linnet_base
  PRIVATE CURL::libcurl)
