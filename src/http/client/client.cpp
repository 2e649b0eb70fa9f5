#include "http/client/client.hpp"

#include <netinet/in.h>

#include <array>
#include <cstring>
#include <ctime>
#include <memory>

#include "base/system/file.hpp"
#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "http/client/libcurl.hpp"

namespace linnet::http {
namespace {

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using FieldList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

struct Transfer {
  const OutboundRequest& request;
  CURL* curl;
  Reply reply;
  Result<> streaming;
  bool met_private_address = false;
  bool was_sent = false;
};

std::size_t append_to_body(const char* bytes, std::size_t size, std::size_t count, Transfer* transfer) {
  libcurl().curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->reply.status);
  if (transfer->request.download && transfer->reply.status / 100 == 2) {
    transfer->streaming = transfer->request.download({bytes, size * count});
    return transfer->streaming ? size * count : 0;
  }
  if (transfer->reply.body.size() >= transfer->request.most_reply_bytes) return 0;
  transfer->reply.body.append(bytes, size * count);
  return size * count;
}

std::size_t read_upload(char* bytes, std::size_t size, std::size_t count, Transfer* transfer) {
  const Result<std::size_t> filled = transfer->request.upload({bytes, size * count});
  if (!filled) transfer->streaming = filled.error();
  return filled.value_or(CURL_READFUNC_ABORT);
}

int check_patience(const Transfer* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return transfer->request.is_given_up() ? 1 : 0;
}

/// Aborts a second attempt at a request. libcurl would resend one if a kept connection closed with no reply,
/// though the server may have carried it out.
int allow_only_once(Transfer* transfer, char*, char*, int, int) {
  return std::exchange(transfer->was_sent, true) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

IpAddress address_in(const curl_sockaddr& peer) {
  IpAddress address = IpAddress::from_v4(0);
  const auto* const bytes = reinterpret_cast<const char*>(&peer.addr);
  if (peer.family == AF_INET6)
    std::memcpy(address.bytes.data(), bytes + offsetof(sockaddr_in6, sin6_addr), sizeof(in6_addr));
  if (peer.family == AF_INET) {
    std::memcpy(&address.bytes[sizeof(in6_addr) - sizeof(in_addr)], bytes + offsetof(sockaddr_in, sin_addr),
                sizeof(in_addr));
  }
  return address;
}

curl_socket_t open_socket(Transfer* transfer, curlsocktype /*purpose*/, const curl_sockaddr* peer) {
  if (transfer->request.is_public_only && !address_in(*peer).is_public()) {
    transfer->met_private_address = true;
    return CURL_SOCKET_BAD;
  }
  return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

void keep_connection(Transfer& transfer) {
  const auto set = libcurl().curl_easy_setopt;
  set(transfer.curl, CURLOPT_PREREQFUNCTION, allow_only_once);
  set(transfer.curl, CURLOPT_PREREQDATA, &transfer);
  // In seconds, and below the usual time-outs for idle connections.
  set(transfer.curl, CURLOPT_MAXAGE_CONN, 30L);
}

/// A header of the reply, or an empty text.
std::string field_in(CURL* curl, const std::string& name) {
  curl_header* field = nullptr;
  return libcurl().curl_easy_header(curl, name.c_str(), 0, CURLH_HEADER, -1, &field) == CURLHE_OK
             ? field->value
             : "";
}

/// libcurl can read Retry-After too, but its newer versions cut it to six hours, and an ACME authority may
/// ask for days.
std::chrono::seconds wait_in(const std::string& field) {
  if (const auto seconds = parse_integer<std::uint32_t>(field)) return std::chrono::seconds(*seconds);
  const std::time_t until = field.empty() ? -1 : libcurl().curl_getdate(field.c_str(), nullptr);
  return std::chrono::seconds(std::max<std::time_t>(until - std::time(nullptr), 0));
}

}  // namespace

Result<> choose_authorities(CURL* curl, const std::string& ca_file) {
  if (ca_file.empty()) {
    const std::string file = environment_variable("SSL_CERT_FILE");
    if (!file.empty()) libcurl().curl_easy_setopt(curl, CURLOPT_CAINFO, file.c_str());
    return Done{};
  }
  std::string text = read_text_file(ca_file).value_or("");
  // It is an outage, since the file may be mended before the next try.
  if (text.find("CERTIFICATE-----") == std::string::npos)
    return unavailable("{} cannot be read, or has no certificate in PEM form", ca_file);
  curl_blob blob{text.data(), text.size(), CURL_BLOB_COPY};
  libcurl().curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
  return Done{};
}

Result<Reply> fetch(const OutboundRequest& request) {
  TRY(load_library<Libcurl>());
  static thread_local Handle kept(nullptr, libcurl().curl_easy_cleanup);
  Handle own(nullptr, libcurl().curl_easy_cleanup);
  Handle& handle = request.keeps_connection ? kept : own;
  if (!handle) handle.reset(libcurl().curl_easy_init());
  if (!handle) return unavailable("libcurl could not start");
  // Resets the handle's options on return, since they point into this call's memory.
  const Handle in_use(handle.get(), libcurl().curl_easy_reset);
  FieldList fields(nullptr, libcurl().curl_slist_free_all);
  for (const std::string& field : request.fields)
    fields.reset(libcurl().curl_slist_append(fields.release(), field.c_str()));

  const FieldList detour(request.connect_to.empty()
                             ? nullptr
                             : libcurl().curl_slist_append(nullptr, ("::" + request.connect_to).c_str()),
                         libcurl().curl_slist_free_all);

  TRY(choose_authorities(handle.get(), request.ca_file));

  Transfer transfer{request, handle.get()};
  std::array<char, CURL_ERROR_SIZE> cause{};
  CURL* const curl = handle.get();
  const auto set = libcurl().curl_easy_setopt;
  set(curl, CURLOPT_URL, request.url.c_str());
  set(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  set(curl, CURLOPT_PATH_AS_IS, 1L);
  set(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(curl, CURLOPT_HTTPHEADER, fields.get());
  set(curl, CURLOPT_NOSIGNAL, 1L);
  set(curl, CURLOPT_CONNECT_TO, detour.get());

  set(curl, CURLOPT_SSL_VERIFYPEER, request.checks_certificate ? 1L : 0L);
  set(curl, CURLOPT_SSL_VERIFYHOST, request.checks_certificate ? 2L : 0L);
  const bool is_streamed = request.upload || request.download;
  set(curl, is_streamed ? CURLOPT_LOW_SPEED_TIME : CURLOPT_TIMEOUT,
      static_cast<long>(request.timeout.count()));
  set(curl, CURLOPT_LOW_SPEED_LIMIT, is_streamed ? 1L : 0L);
  if (request.upload) {
    set(curl, CURLOPT_UPLOAD, 1L);
    set(curl, CURLOPT_READFUNCTION, read_upload);
    set(curl, CURLOPT_READDATA, &transfer);
  }
  set(curl, CURLOPT_ERRORBUFFER, cause.data());
  set(curl, CURLOPT_WRITEFUNCTION, append_to_body);
  set(curl, CURLOPT_WRITEDATA, &transfer);
  set(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  set(curl, CURLOPT_OPENSOCKETDATA, &transfer);
  if (request.goes_direct || request.is_public_only) set(curl, CURLOPT_PROXY, "");
  if (request.is_given_up) {
    set(curl, CURLOPT_XFERINFOFUNCTION, check_patience);
    set(curl, CURLOPT_XFERINFODATA, &transfer);
    set(curl, CURLOPT_NOPROGRESS, 0L);
  }
  if (request.keeps_connection) keep_connection(transfer);
  if (!request.body.empty()) {
    set(curl, CURLOPT_POSTFIELDS, request.body.data());
    set(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }

  const CURLcode code = libcurl().curl_easy_perform(curl);
  if (!transfer.streaming) return transfer.streaming.error();
  if (code != CURLE_OK && code != CURLE_WRITE_ERROR) {
    if (transfer.met_private_address) return unavailable("The host has a private address");
    return unavailable("{}", cause[0] != '\0' ? cause.data() : libcurl().curl_easy_strerror(code));
  }
  libcurl().curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &transfer.reply.status);
  transfer.reply.retry_after = wait_in(field_in(curl, "Retry-After"));
  for (const std::string& name : request.wanted_fields) transfer.reply.fields[name] = field_in(curl, name);
  return std::move(transfer.reply);
}

}  // namespace linnet::http
