#include "cli/api_client.hpp"

#include <thread>
#include "app/data/data_directory.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "cli/local_server.hpp"
#include "http/client/client.hpp"

namespace linnet::cli {
namespace {

std::string variable(const ClientFlags& flags, const std::string& name) {
  const auto found = flags.sources.environment.find(name);
  return found == flags.sources.environment.end() ? "" : found->second;
}

std::string find_server(const ClientFlags& flags) {
  if (!flags.server.empty()) return flags.server;
  if (std::string server = variable(flags, "LINNET_SERVER"); !server.empty()) return server;
  const auto loaded = load_settings(flags.sources);
  const std::string noted =
      loaded ? read_text_file(
                   path_in(data_directory_with(address_file, loaded->settings.data_directory, flags.sources),
                           address_file))
                   .value_or("")
             : "";
  return trim(noted).empty() ? std::string(default_server) : noted;
}

Result<std::string> find_key(const ClientFlags& flags) {
  if (!flags.key.empty()) return flags.key;
  if (std::string key = variable(flags, "LINNET_API_KEY"); !key.empty()) return key;
  if (const std::string path = variable(flags, "LINNET_API_KEY_FILE"); !path.empty())
    return read_text_file(path);

  TRY_ASSIGN(const auto loaded, load_settings(flags.sources));
  if (const auto& key = loaded.settings.admin_key) return key->text();
  const std::string running =
      data_directory_with(address_file, loaded.settings.data_directory, flags.sources);
  auto key = read_text_file(admin_key_path(data_directory_with(admin_key_file, running, flags.sources)));
  if (key) return key;
  return invalid(
      "There is no API key. {} Give one with --key or LINNET_API_KEY, or name the server's data directory "
      "with --data.",
      key.error().message);
}

}  // namespace

bool is_local(const Host& host) {
  const auto& address = host.address();
  return address ? address->is_loopback() : host.text() == "localhost";
}

Result<ApiClient> ApiClient::connect_as_nobody(const ClientFlags& flags) {
  const std::string address = find_server(flags);
  auto server = WebUrl::parse(printable(trim(address)));
  if (!server)
    return invalid("The server's address {} is not valid. {}", quote(address), server.error().message);
  if (server->rest.ends_with('/')) server->rest.pop_back();

  return ApiClient(std::move(*server), "", "");
}

Result<ApiClient> ApiClient::connect(const ClientFlags& flags) {
  TRY_ASSIGN(ApiClient nobody, connect_as_nobody(flags));
  TRY_ASSIGN(const auto key, find_key(flags));
  if (trim(key).empty()) return invalid("The API key, or the file that should hold it, is empty.");
  if (has_control_character(trim(key))) return invalid("The API key must be one line.");
  return ApiClient(std::move(nobody.server_), std::string(trim(key)), flags.workspace);
}

Result<Json> ApiClient::call(std::string_view method, std::string_view path, std::string body,
                             std::vector<std::string> fields) const {
  fields.emplace_back("Content-Type: application/json");
  return parsed(
      send(path, {.method = std::string(method), .fields = std::move(fields), .body = std::move(body)}));
}

Result<Json> ApiClient::follow(std::string_view collection, const Json& started,
                               const std::function<void(const Json&)>& see) const {
  // Behind a load balancer, only some calls reach the node that has the work.
  constexpr int most_misses = 50;
  const std::string path =
      fmt::format("/api/v1/{}/{}", collection, percent_encode(plain_text(started["id"]), is_unreserved));
  for (int round = 0, misses = 0;; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(round * 10, 200)));
    Result<Json> report = call("GET", path);
    misses = report ? 0 : misses + 1;
    if (misses > most_misses || (report && plain_text((*report)["state"]) != "running")) return report;
    if (report && round > 10) see(*report);
  }
}

Result<std::string> ApiClient::usual_domain() const {
  TRY_ASSIGN(const Json caller, call("GET", "/api/v1/me"));
  return plain_text(caller["default_domain"]);
}

Result<Json> ApiClient::parsed(const Result<std::string>& text) const {
  TRY(text);
  // A link's metadata lies deeper in an answer than it did in its request.
  Result<Json> answer = text->empty() ? Json() : Json::parse(*text, 2 * Json::max_depth);
  if (!answer) return unavailable("{} did not answer as Linnet's API does.", server_.origin());
  return answer;
}

Result<std::string> ApiClient::fetch(std::string_view path) const { return send(path, {.method = "GET"}); }

Result<Json> ApiClient::upload(std::string_view path, decltype(http::OutboundRequest::upload) source) const {
  return parsed(send(path, {.method = "POST",
                            .fields = {"Content-Type: application/octet-stream", "Prefer: respond-async"},
                            .upload = std::move(source)}));
}

Result<> ApiClient::download(std::string_view path, decltype(http::OutboundRequest::download) sink) const {
  bool has_begun = false;
  const auto take = [&](std::string_view bytes) {
    has_begun = true;
    return sink(bytes);
  };
  const Result<std::string> sent = send(path, {.method = "GET", .download = take});
  if (sent) return Done{};
  if (!has_begun) return sent.error();
  return unavailable(
      "The answer broke off, so what was written is not whole. The server's log has the cause. If its "
      "database is damaged, \"linnet backup\" saves all that can be read.");
}

Result<std::string> ApiClient::send(std::string_view path, http::OutboundRequest request) const {
  std::string workspace = query_string({{"workspace", workspace_}});
  if (!workspace.empty() && contains(path, '?')) workspace.front() = '&';
  const std::string server = server_.text();
  request.url = server + std::string(path) + workspace;
  request.fields.emplace_back("Accept: application/json");
  if (!key_.empty()) request.fields.push_back("Authorization: Bearer " + key_);
  request.goes_direct = is_local(server_.host);
  const auto reply = http::fetch(request);
  if (!reply) {
    return unavailable(
        "Cannot reach {}: {}. Start the server with \"linnet serve\", or name another with --server.", server,
        reply.error().message);
  }
  if (reply->status / 100 == 2) return reply->body;
  const Result<Json> answer = Json::parse(reply->body);
  if (answer && (*answer)["message"].string() != nullptr)
    return make_error(reply->status == 404 ? ErrorCode::not_found : ErrorCode::invalid_request, "{} ({})",
                      plain_text((*answer)["message"]), plain_text((*answer)["error"]));
  return unavailable("{} answered with status {}, and not as Linnet's API does.", server, reply->status);
}

Result<ApiClient::LinkPath> ApiClient::link_path(std::string_view code_or_url,
                                                 const std::string& domain) const {
  const auto path_of = [](std::string_view code) {
    return "/api/v1/urls/" + percent_encode(code, is_unreserved);
  };
  if (!contains(code_or_url, "://")) {
    const std::string path = path_of(code_or_url);
    if (!domain.empty()) return LinkPath{path, domain};
    TRY_ASSIGN(const std::string usual, usual_domain());
    if (usual.empty()) return LinkPath{path};
    // A deleted link has a history too.
    const Result<Json> there =
        call("GET", path + "/history" + query_string({{"domain", usual}, {"limit", "1"}}));
    if (!there && there.error().code != ErrorCode::not_found) return there.error();
    return LinkPath{path, there ? usual : ""};
  }

  // Only the server knows where its base URL ends and a code begins.
  TRY_ASSIGN(const auto root, call("GET", "/api/v1/server"));
  const auto base = WebUrl::parse(printable(plain_text(root["base_url"])));
  const auto url = WebUrl::parse(printable(code_or_url));
  if (base && url) {
    const WebUrl custom = url->root();
    if (const auto code = url->path_below(url->host == base->host ? *base : custom))
      return LinkPath{path_of(*code), url->host.text()};
  }
  return invalid("{} is not a short URL of this server, whose base is {}.", quote(code_or_url),
                 plain_text(root["base_url"]));
}

std::string query_string(const std::vector<std::pair<std::string_view, std::string>>& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters) {
    if (!value.empty())
      query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, percent_encode(value, is_unreserved));
  }
  return query;
}

std::string plain_text(const Json& value) {
  if (const std::string* const text = value.string()) return *text;
  if (value.array() == nullptr) return value.is_null() ? "" : value.text();
  std::string items;
  for (const Json& item : *value.array()) items += (items.empty() ? "" : ", ") + plain_text(item);
  return items;
}

}  // namespace linnet::cli
