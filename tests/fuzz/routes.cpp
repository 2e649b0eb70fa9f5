// A whole server, and so every route's own parsing: queries, cursors, forms, cookies, tokens and bodies.
// An input is a request without its version, framing or key: "METHOD PATH", fields, an empty line, a body.

#include <arpa/inet.h>
#include <sys/socket.h>

#include <csignal>

#include "app/node.hpp"
#include "fuzz/fuzzers.hpp"
#include "support/scratch.hpp"

namespace linnet::fuzz {
namespace {

constexpr std::string_view admin_key = "the-admin-key-of-the-fuzzer";

class FuzzedServer {
 public:
  FuzzedServer() {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    const SettingSources sources{
        .assignments = {"data.dir=" + scratch_.path("data"), "http.listen=127.0.0.1:0", "http.threads=1",
                        "http.base_url=https://sho.rt", "auth.admin_key=" + std::string(admin_key),
                        "auth.anonymous=true", "limits.enabled=false", "safety.dns_check=false",
                        "safety.dns_servers=127.0.0.1:9"}};
    node_ = test::must(Node::start(test::must(load_settings(sources)).settings, log_));
  }
  ~FuzzedServer() { std::ignore = node_->stop(); }

  /// The reply, or of one that does not end, its start.
  [[nodiscard]] std::string ask(std::string_view request, bool waits_for_end) const {
    const Descriptor wire(socket(AF_INET, SOCK_STREAM, 0));
    // Closing with a reset leaves no port waiting.
    const linger abrupt{1, 0};
    setsockopt(wire.get(), SOL_SOCKET, SO_LINGER, &abrupt, sizeof abrupt);
    const sockaddr_in address{AF_INET, htons(node_->endpoint().port), {htonl(INADDR_LOOPBACK)}};
    require(connect(wire.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
            "the server listens");
    send(wire.get(), request.data(), request.size(), 0);
    std::string reply;
    std::array<char, 16384> piece{};
    while (waits_for_end || reply.empty()) {
      const ssize_t count = recv(wire.get(), piece.data(), piece.size(), 0);
      if (count == 0 || (count < 0 && errno != EINTR)) break;
      reply.append(piece.data(), std::max<ssize_t>(count, 0));
    }
    return reply;
  }

 private:
  test::Scratch scratch_;
  Log log_{LogLevel::error};
  std::unique_ptr<Node> node_;
};

}  // namespace

void routes(std::string_view input) {
  static const FuzzedServer server;
  const std::size_t gap = std::min(input.find("\n\n"), input.size());
  const std::string_view body = input.substr(std::min(gap + 2, input.size()));
  const auto [first_line, fields] = cut(input.substr(0, gap), '\n');
  // These two would call the hosts that they are given.
  if (contains(first_line, "webhooks") || contains(first_line, "verify")) return;

  std::string request = fmt::format("{} HTTP/1.1\r\n", first_line);
  for (const std::string_view field : split(fields, '\n')) {
    if (!field.empty()) request.append(field).append("\r\n");
  }
  if (!contains(fields, "Host:")) request += "Host: sho.rt\r\n";
  if (!contains(fields, "Authorization:") && !contains(fields, "Cookie:"))
    request += fmt::format("Authorization: Bearer {0}\r\nX-Api-Key: {0}\r\n", admin_key);
  request += fmt::format("Connection: close\r\nContent-Length: {}\r\n\r\n", body.size());
  http::RequestHead head;
  const http::HeadOutcome outcome = http::parse_head(request, head);
  const auto* const size = std::get_if<http::HeadSize>(&outcome);
  if (size == nullptr || size->bytes != request.size() || head.keep_alive) return;

  const std::string reply = server.ask(request.append(body), !contains(first_line, "live"));
  require(reply.starts_with("HTTP/1.1 "), "every request is answered");
  require(!reply.starts_with("HTTP/1.1 500") && !reply.starts_with("HTTP/1.1 503"), reply);
}

}  // namespace linnet::fuzz
