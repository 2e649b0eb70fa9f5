#include "http/client.hpp"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace linnet::http {
namespace {

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using FieldList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

std::size_t append_to_body(const char* bytes, std::size_t size, std::size_t count, void* body) {
  static_cast<std::string*>(body)->append(bytes, size * count);
  return size * count;
}

}  // namespace

Result<Reply> fetch(const OutboundRequest& request) {
  const Handle handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) return unavailable("libcurl could not start");
  FieldList fields(nullptr, curl_slist_free_all);
  for (const std::string& field : request.fields)
    fields.reset(curl_slist_append(fields.release(), field.c_str()));

  Reply reply;
  std::array<char, CURL_ERROR_SIZE> cause{};
  CURL* const curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, fields.get());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_to_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  if (request.goes_direct) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (!request.body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }

  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return unavailable("{}", cause[0] != '\0' ? cause.data() : curl_easy_strerror(code));
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

}  // namespace linnet::http
