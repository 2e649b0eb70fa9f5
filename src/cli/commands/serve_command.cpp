#include "cli/commands/serve_command.hpp"

#include <filesystem>
#include <thread>

#include "accounts/rules/domains.hpp"
#include "app/machine.hpp"
#include "app/node.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "certificates/issuer.hpp"
#include "cli/api_client.hpp"
#include "cli/local_server.hpp"

namespace linnet::cli {
namespace {

std::string absolute(std::string_view path) { return std::filesystem::absolute(path).lexically_normal(); }

/// A command that works from any folder of another terminal, which has none of this one's settings.
std::string first_command(const Settings& settings, const SettingSources& sources,
                          const http::Endpoint& endpoint, std::string_view program) {
  std::string command = shell_quote(contains(program, '/') ? absolute(program) : std::string(program));
  command += " shorten https://example.com/a/long/address";

  if (const std::string server = "http://" + endpoint.reached_locally().text(); server != default_server)
    command += " --server " + shell_quote(server);

  if (settings.admin_key) return command + " --key YOUR_ADMIN_KEY";
  if (!is_usual_data_directory(settings.data_directory, sources))
    command += " --data " + shell_quote(absolute(settings.data_directory));
  return command;
}

}  // namespace

Result<std::vector<std::string>> https_assignments(std::string_view host) {
  const Result<std::string> name = check_host_name(host);
  if (!name || !can_be_issued(*name))
    return invalid(
        "{} is not a domain name. Give one that points to this server, such as sho.rt, with no scheme or "
        "port.",
        quote(host));
  return std::vector<std::string>{"http.listen=[::]:80", "tls.listen=[::]:443",
                                  "http.base_url=https://" + *name, "tls.acme=true"};
}

Exit serve(const SettingSources& sources, std::string_view program) {
  const auto loaded = load_settings(sources);
  if (!loaded) return misused(loaded.error().message);
  const Settings& settings = loaded->settings;
  const Log log(settings.log_level, settings.log_format);
  for (const std::string& warning : loaded->warnings) log.warning("{}", warning);

  prepare_for_serving();
  auto started = Node::start(settings, log);
  if (!started) return fail(started.error().message);
  const std::unique_ptr<Node> node = std::move(*started);
  log.info("Linnet {} keeps its data in {}.", LINNET_VERSION, settings.data_directory);
  const std::string setup_url = has_part(settings.role, NodeRole::api) ? node->setup_url() : "";
  const std::optional<http::Endpoint> secure = node->secure_endpoint();
  print(fmt::format(
      "listening on http://{}\n{}{}\nTo shorten a link, paste this into another terminal:\n\n  {}\n\n",
      node->endpoint().text(), secure ? "listening on https://" + secure->text() + '\n' : "",
      setup_url.empty() ? "" : "create the first admin at " + setup_url + '\n',
      first_command(settings, sources, node->endpoint(), program)));

  wait_for_stop_signal();
  node->start_draining();
  log.info("Stopping, once the requests in flight are answered.");
  std::this_thread::sleep_for(settings.drain_delay);
  if (const Result<> stopped = node->stop(); !stopped) return fail(stopped.error().message);
  log.info("Stopped.");
  return Exit::done;
}

Exit print_config(const SettingSources& sources) {
  const auto loaded = load_settings(sources);
  if (!loaded) return misused(loaded.error().message);
  for (const std::string& warning : loaded->warnings) warn(warning);
  return print(loaded->listing);
}

}  // namespace linnet::cli
