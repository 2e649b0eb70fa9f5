linnet_library(http
  SOURCES body.cpp body_decoder.cpp certificates.cpp channel.cpp client.cpp connection.cpp endpoint.cpp
          event_loop.cpp handshake.cpp http1_connection.cpp http2_connection.cpp http2_session.cpp request.cpp
          request_head.cpp response.cpp server.cpp socket_batch.cpp tls_context.cpp tls_session.cpp
          trusted_proxies.cpp worker.cpp
  PUBLIC linnet_base
  PRIVATE CURL::libcurl OpenSSL::SSL PkgConfig::nghttp2 PkgConfig::uring)
