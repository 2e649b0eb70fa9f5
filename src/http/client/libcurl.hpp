#pragma once

#include <curl/curl.h>

#include <string>

#include "base/system/shared_library.hpp"

namespace linnet::http {

/// The functions of libcurl, which is loaded at run time. Any thread may call them through `libcurl()`, once
/// `load_library<Libcurl>()` has succeeded.
struct Libcurl : SharedLibrary {
  Libcurl() : SharedLibrary("libcurl.so.4", "libcurl4") {}

  LINNET_FUNCTION(curl_easy_cleanup);
  LINNET_FUNCTION(curl_easy_getinfo);
  LINNET_FUNCTION(curl_easy_header);
  LINNET_FUNCTION(curl_easy_init);
  LINNET_FUNCTION(curl_easy_perform);
  LINNET_FUNCTION(curl_easy_reset);
  LINNET_FUNCTION(curl_easy_setopt);
  LINNET_FUNCTION(curl_easy_strerror);
  LINNET_FUNCTION(curl_getdate);
  LINNET_FUNCTION(curl_slist_append);
  LINNET_FUNCTION(curl_slist_free_all);
};

inline const Libcurl& libcurl() { return functions_of<Libcurl>(); }

/// Has a handle trust the authorities in `ca_file`, or else those that SSL_CERT_FILE names, or else the
/// system's.
Result<> choose_authorities(CURL* curl, const std::string& ca_file);

}  // namespace linnet::http
