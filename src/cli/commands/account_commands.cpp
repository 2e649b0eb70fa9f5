#include "cli/commands/account_commands.hpp"

#include "app/data/data_directory.hpp"
#include "app/data/offline_key.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "cli/local_server.hpp"
#include "cli/output/json_tables.hpp"
#include "cli/when.hpp"

namespace linnet::cli {
namespace {

using Kind = Argument::Kind;

struct Call {
  std::string path;
  std::string body;
};

Result<Call> make_call(const AccountCommand& command, const GivenArguments& given) {
  Call call{"/api/v1/" + command.path};
  std::vector<std::pair<std::string_view, std::string>> parameters;
  JsonWriter out;
  out.begin_object();
  for (const Argument& argument : command.arguments) {
    if (!given.contains(argument.field)) continue;
    const std::string& value = given.at(argument.field);
    switch (argument.kind) {
      case Kind::in_path:
        call.path.replace(call.path.find("{}"), 2, percent_encode(value, is_unreserved));
        break;
      case Kind::parameter: parameters.emplace_back(argument.field, value); break;
      case Kind::text: out.name(argument.field).string_or_null(value); break;
      case Kind::verbatim: out.name(argument.field).string(value); break;
      case Kind::secret: out.name(argument.field).string(secret_from(value)); break;
      case Kind::truth: out.name(argument.field).boolean(value == "true"); break;
      case Kind::number: {
        const auto number = parse_integer<std::uint64_t>(value);
        if (!number) return invalid("{} must be a number.", argument.name);
        out.name(argument.field).count(*number);
        break;
      }
      case Kind::list: {
        const auto items = split(value, ',');
        out.name(argument.field).strings({items.begin(), items.end()});
        break;
      }
      case Kind::time: {
        const auto time = parse_when(value, SystemClock().now());
        if (!time) return invalid("{}: {}", argument.name, time.error().message);
        out.name(argument.field).time(*time);
      }
    }
  }
  call.path += query_string(parameters);
  call.body = out.end_object().take();
  if (command.method != "POST" && command.method != "PATCH" && call.body == "{}") call.body.clear();
  return call;
}

/// Nothing if a server is to be asked.
std::optional<Exit> create_key_offline(const Json& body, const ClientFlags& flags) {
  const auto& variables = flags.sources.environment;
  const bool names_server = !flags.server.empty() || variables.contains("LINNET_SERVER");
  const bool names_data = !flags.sources.assignments.empty();
  const auto loaded = load_settings(flags.sources);
  const bool is_plain = body["domain"].is_null() && body["yourls"].is_null() && body["token"].is_null();
  if (!loaded || !flags.key.empty() || (names_server && !names_data) || !is_plain) return std::nullopt;

  const std::string usual_role = flags.workspace.empty() ? "admin" : "editor";
  const KeyRequest request{
      .name = plain_text(body["name"]),
      .role = body["role"].is_null() ? usual_role : plain_text(body["role"]),
      .expires_at = parse_rfc3339(plain_text(body["expires_at"])).value_or(Instant::max())};
  const auto outcome =
      issue_key_offline(data_directory_with(address_file, loaded->settings.data_directory, flags.sources),
                        request, flags.workspace);
  if (!outcome) return std::nullopt;
  const auto& issued = *outcome;
  if (!issued) return fail(issued.error().message);
  warn(fmt::format("No server is running, so this {} key was made straight in {}.", request.role,
                   loaded->settings.data_directory));
  JsonWriter out;
  out.begin_object()
      .name("id")
      .count(issued->record.id)
      .name("role")
      .string(request.role)
      .name("key")
      .string(issued->token);
  return print((flags.json ? out.end_object().take() : issued->token) + '\n');
}

Exit print_list(const AccountCommand& command, const ApiClient& client, const std::string& path, bool json) {
  Json::Array items;
  std::string cursor;
  do {
    const auto page =
        client.call("GET", contains(path, '?') ? path : path + query_string({{"cursor", cursor}}));
    if (!page) return fail(page.error().message);
    if (const Json::Array* const more = (*page)["items"].array())
      items.insert(items.end(), more->begin(), more->end());
    cursor = plain_text((*page)["next_cursor"]);
    // The audit log has no end.
  } while (!cursor.empty() && !command.name.empty());
  const Json all(Json::Object{{"items", Json(std::move(items))}});
  return print(json ? all.text() + '\n' : item_table(all, command.shown));
}

}  // namespace

Exit run_account_command(const AccountCommand& command, const GivenArguments& given,
                         const ClientFlags& flags) {
  GivenArguments arguments = given;
  const bool creates_key = command.path == "keys" && command.method == "POST";
  if (creates_key) arguments.try_emplace("name", "command line");
  const auto call = make_call(command, arguments);
  if (!call) return misused(call.error().message);
  if (const auto exit =
          creates_key ? create_key_offline(Json::parse(call->body).value(), flags) : std::nullopt)
    return *exit;

  const bool needs_key = command.path != "sessions" && command.path != "password-resets";
  const auto client = needs_key ? ApiClient::connect(flags) : ApiClient::connect_as_nobody(flags);
  if (!client) return fail(client.error().message);
  if (command.path == "password-resets" &&
      client->call("GET", "/api/v1/site").value_or(Json())["mail"].text() == "false")
    return fail(
        "This server sends no mail. An admin can set a new password, with \"linnet user edit EMAIL "
        "--password -\".");
  if (command.shown.size() > 1) return print_list(command, *client, call->path, flags.json);
  const Result<Json> answer = client->call(command.method, call->path, call->body);
  if (!answer) return fail(answer.error().message);
  if (answer->is_null()) return Exit::done;
  if (flags.json) return print(answer->text() + '\n');
  if (command.shown.empty()) return print(command.lay_out(*answer));
  if (command.path == "shares" && !(*answer)["expires_at"].is_null())
    warn(fmt::format("It expires at {}.", plain_text((*answer)["expires_at"])));
  const Json& shown = (*answer)[command.shown.front()];
  std::string lines;
  for (const Json& item : shown.array() == nullptr ? std::span(&shown, 1) : shown.items())
    lines += printable(plain_text(item)) + '\n';
  return print(lines);
}

}  // namespace linnet::cli
