#include "backends/smtp/smtp_client.hpp"

#include <array>
#include <memory>

#include "base/text/text.hpp"
#include "http/client/libcurl.hpp"

namespace linnet::smtp {
namespace {

using http::libcurl;

struct Transfer {
  std::string_view unsent;
  const std::function<bool()>& is_given_up;
  /// Whether the server has been told of a recipient. Refusals before that are about Linnet's own settings.
  bool has_named_recipient = false;
  /// The code of its last reply that was no success.
  int refusal = 0;
};

std::size_t read_message(char* bytes, std::size_t size, std::size_t count, Transfer* transfer) {
  const std::size_t copied = transfer->unsent.copy(bytes, size * count);
  transfer->unsent.remove_prefix(copied);
  return copied;
}

int check_patience(const Transfer* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return transfer->is_given_up() ? 1 : 0;
}

/// libcurl gives one error for a refused sender, recipient or message, and forgets the reply when it says
/// QUIT.
int follow_dialogue(CURL* /*curl*/, curl_infotype kind, const char* bytes, std::size_t size,
                    Transfer* transfer) {
  const std::string_view line(bytes, size);
  if (kind == CURLINFO_HEADER_OUT && line.starts_with("RCPT")) transfer->has_named_recipient = true;
  const int code = kind == CURLINFO_HEADER_IN ? parse_integer<int>(line.substr(0, 3)).value_or(0) : 0;
  if (code >= 400) transfer->refusal = code;
  return 0;
}

long tls_level(const MailOptions& options, const SmtpUrl& server) {
  if (options.tls == MailTls::off) return CURLUSESSL_NONE;
  if (options.tls == MailTls::required || !server.is_loopback) return CURLUSESSL_ALL;
  // A server on this machine seldom has a certificate that could be checked, but may want TLS before a
  // password.
  return server.user.empty() ? CURLUSESSL_NONE : CURLUSESSL_TRY;
}

}  // namespace

Result<> send(const MailOptions& options, const Message& message, const std::function<bool()>& is_given_up) {
  constexpr long timeout_seconds = 30;
  if (!options.server || !options.from) return invalid("No mail server is set");
  TRY(load_library<http::Libcurl>());
  const SmtpUrl& server = *options.server;
  Transfer transfer{message.text, is_given_up};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> recipients(
      libcurl().curl_slist_append(nullptr, message.to.c_str()), libcurl().curl_slist_free_all);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(libcurl().curl_easy_init(),
                                                                   libcurl().curl_easy_cleanup);
  if (!handle || !recipients) return unavailable("libcurl could not start");

  // The path is the name that EHLO gives.
  const std::string url = fmt::format("{}/{}", server.origin,
                                      percent_encode(cut(options.from->address, '@').after, is_unreserved));
  CURL* const curl = handle.get();
  const auto set = libcurl().curl_easy_setopt;
  set(curl, CURLOPT_URL, url.c_str());
  set(curl, CURLOPT_PROTOCOLS_STR, "smtp,smtps");
  set(curl, CURLOPT_PROXY, "");
  set(curl, CURLOPT_USE_SSL, tls_level(options, server));
  TRY(http::choose_authorities(curl, options.ca_file));
  if (!server.user.empty()) {
    set(curl, CURLOPT_USERNAME, server.user.c_str());
    set(curl, CURLOPT_PASSWORD, server.password.c_str());
  }
  set(curl, CURLOPT_MAIL_FROM, options.from->address.c_str());
  set(curl, CURLOPT_MAIL_RCPT, recipients.get());
  set(curl, CURLOPT_UPLOAD, 1L);
  set(curl, CURLOPT_READFUNCTION, read_message);
  set(curl, CURLOPT_READDATA, &transfer);
  set(curl, CURLOPT_DEBUGFUNCTION, follow_dialogue);
  set(curl, CURLOPT_DEBUGDATA, &transfer);
  set(curl, CURLOPT_VERBOSE, 1L);
  set(curl, CURLOPT_XFERINFOFUNCTION, check_patience);
  set(curl, CURLOPT_XFERINFODATA, &transfer);
  set(curl, CURLOPT_NOPROGRESS, 0L);
  set(curl, CURLOPT_TIMEOUT, timeout_seconds);
  set(curl, CURLOPT_NOSIGNAL, 1L);
  set(curl, CURLOPT_ERRORBUFFER, cause.data());

  const CURLcode code = libcurl().curl_easy_perform(curl);
  if (code == CURLE_OK) return Done{};
  std::string why = cause[0] != '\0' ? cause.data() : libcurl().curl_easy_strerror(code);
  if (transfer.refusal != 0) why += fmt::format(" (the mail server's reply was {})", transfer.refusal);
  const bool is_final = transfer.has_named_recipient && transfer.refusal >= 500;
  return Error{is_final ? ErrorCode::invalid_request : ErrorCode::unavailable, std::move(why)};
}

}  // namespace linnet::smtp
