#include "cli/commands/serve_command.hpp"

#include <filesystem>
#include <thread>

#include "app/machine.hpp"
#include "app/node.hpp"
#include "base/text/text.hpp"
#include "cli/api_client.hpp"

namespace linnet::cli {
namespace {

std::string absolute(std::string_view path) { return std::filesystem::absolute(path).lexically_normal(); }

/// A command that works from any folder of another terminal, which has none of this one's settings.
std::string first_command(const Settings& settings, const SettingSources& sources, http::Endpoint endpoint,
                          std::string_view program) {
  std::string command = shell_quote(contains(program, '/') ? absolute(program) : std::string(program));
  command += " shorten https://example.com/a/long/address";

  if (endpoint.address.is_unspecified()) endpoint.address = IpAddress::from_v4(0x7f000001);
  if (const std::string server = "http://" + endpoint.text(); server != default_server)
    command += " --server " + shell_quote(server);

  if (settings.admin_key) return command + " --key YOUR_ADMIN_KEY";
  SettingSources plain;
  std::ranges::copy_if(sources.environment, std::inserter(plain.environment, plain.environment.end()),
                       [](const auto& variable) { return variable.first == "HOME"; });
  if (const auto usual = load_settings(plain);
      !usual || usual->settings.data_directory != settings.data_directory) {
    command += " --data " + shell_quote(absolute(settings.data_directory));
  }
  return command;
}

}  // namespace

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
