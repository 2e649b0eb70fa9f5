#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/settings/settings.hpp"
#include "base/json/json.hpp"
#include "http/client/client.hpp"

namespace linnet::cli {

inline constexpr std::string_view default_server = "http://127.0.0.1:8080";

/// The flags that every client command takes.
struct ClientFlags {
  std::string server;
  std::string key;
  std::string workspace;
  /// Where to look for the admin key, if no key is given.
  SettingSources sources;
  bool json = false;
};

/// Calls a server's API. Errors are worded for the terminal.
class ApiClient {
 public:
  static Result<ApiClient> connect(const ClientFlags& flags);
  /// For the calls that need no key.
  static Result<ApiClient> connect_as_nobody(const ClientFlags& flags);

  /// The answer's JSON, which is null if it has no body.
  [[nodiscard]] Result<Json> call(std::string_view method, std::string_view path, std::string body = {},
                                  std::vector<std::string> fields = {}) const;

  /// Gets an answer that need not be JSON.
  [[nodiscard]] Result<std::string> fetch(std::string_view path) const;

  /// Posts a body of any size, and asks for the work to go on after the answer.
  [[nodiscard]] Result<Json> upload(std::string_view path,
                                    decltype(http::OutboundRequest::upload) source) const;
  [[nodiscard]] Result<> download(std::string_view path,
                                  decltype(http::OutboundRequest::download) sink) const;

  /// Asks after work that was started with "Prefer: respond-async", until it is over, and gives its last
  /// report. `see` is shown those in between, once the work has taken a moment.
  [[nodiscard]] Result<Json> follow(std::string_view collection, const Json& started,
                                    const std::function<void(const Json&)>& see) const;

  /// Where the caller's new links go when no domain is named. Empty for the server's default domain.
  [[nodiscard]] Result<std::string> usual_domain() const;

  struct LinkPath {
    std::string path;
    std::string domain;
  };
  /// Where the API has a link, given its short URL, or its code and perhaps its domain. A bare code is looked
  /// for on the usual domain first.
  [[nodiscard]] Result<LinkPath> link_path(std::string_view code_or_url, const std::string& domain) const;

 private:
  ApiClient(WebUrl server, std::string key, std::string workspace)
      : server_(std::move(server)), key_(std::move(key)), workspace_(std::move(workspace)) {}

  /// `request` has no address or key yet.
  [[nodiscard]] Result<std::string> send(std::string_view path, http::OutboundRequest request) const;
  [[nodiscard]] Result<Json> parsed(const Result<std::string>& text) const;

  WebUrl server_;
  std::string key_;
  std::string workspace_;
};

/// No proxy is used for such a host.
bool is_local(const Host& host);

/// "?name=value&…", without those whose value is empty.
std::string query_string(const std::vector<std::pair<std::string_view, std::string>>& parameters);

/// A JSON value for a person: a string without its quotes, an array's items with commas, null as nothing.
std::string plain_text(const Json& value);

}  // namespace linnet::cli
