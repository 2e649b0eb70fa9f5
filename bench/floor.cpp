// The least that a server can do for a request: epoll, one read, and one write of a fixed reply.
// It prints its port, and takes each read for one whole request.

#include <fmt/core.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <map>

#include "http/endpoint.hpp"

int main() {  // NOLINT(bugprone-exception-escape): a failure may end the tool.
  using namespace linnet;
  const std::string reply = fmt::format(
      "HTTP/1.1 302 Found\r\nLocation: https://www.example.com/{:x<86}\r\nContent-Length: 0\r\n\r\n", "");
  const auto listener = http::Listener::open(http::Endpoint::parse("127.0.0.1:0").value()).value();
  const Descriptor epoll(epoll_create1(0));
  const auto watch = [&](int descriptor, std::uint32_t events) {
    epoll_event event{events, {.fd = descriptor}};
    epoll_ctl(epoll.get(), EPOLL_CTL_ADD, descriptor, &event);
  };
  watch(listener.descriptor(), EPOLLIN);
  fmt::print("{}\n", listener.endpoint().port);
  std::ignore = std::fflush(stdout);

  std::map<int, Descriptor> sockets;
  std::array<epoll_event, 256> events{};
  std::array<char, 4096> request{};
  while (true) {
    const int count = epoll_wait(epoll.get(), events.data(), events.size(), -1);
    for (int i = 0; i < count; ++i) {
      const int ready = events.at(i).data.fd;
      if (ready != listener.descriptor()) {
        if (read(ready, request.data(), request.size()) <= 0 || write(ready, reply.data(), reply.size()) <= 0)
          sockets.erase(ready);
      } else if (auto accepted = listener.accept().value()) {
        watch(accepted->socket.get(), EPOLLIN | EPOLLET);
        sockets.emplace(accepted->socket.get(), std::move(accepted->socket));
      }
    }
  }
}
