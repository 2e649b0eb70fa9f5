// Sends requests at a fixed rate, and times each from when it was due, so that a stall counts against every
// request that it held up. h2load's --rps and wrk time a request only from when it was sent.
//
// steady_load PORT RATE SECONDS STARTS_FILE ENDINGS_FILE
//
// A request is the next start and the next ending; each file has a NUL after each. It prints the replies that
// were 201 or 302, the other requests, and the median, p99 and greatest delay in microseconds.

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <chrono>
#include <deque>
#include <fstream>
#include <span>

#include "base/system/file.hpp"
#include "base/text/text.hpp"
#include "http/loop/channel.hpp"

namespace {

using namespace linnet;
using namespace std::chrono_literals;
using Time = std::chrono::steady_clock::time_point;

std::vector<std::string> read_parts(const char* path) {
  std::vector<std::string> parts;
  std::ifstream file(path);
  for (std::string part; std::getline(file, part, '\0');) parts.push_back(part);
  return parts;
}

bool is_whole(std::string_view reply) {
  constexpr std::string_view field = "Content-Length: ";
  const std::size_t gap = reply.find("\r\n\r\n");
  const std::size_t place = reply.find(field);
  if (gap == std::string_view::npos || place > gap) return false;
  const auto length = parse_integer<std::size_t>(cut(reply.substr(place + field.size()), '\r').before);
  return length == reply.size() - gap - 4;
}

/// Connections that each carry one request at a time. They share the server's cores, so they read and write
/// in batches where io_uring can be used.
class Callers {
 public:
  Callers(std::uint16_t port, std::size_t count) : callers_(count) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    for (Caller& caller : callers_) {
      const int on = 1;
      const int descriptor = caller.socket.descriptor();
      epoll_event event{EPOLLIN | EPOLLET, {&caller}};
      if (connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
          setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
          epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event) != 0)
        throw std::runtime_error(last_system_error());
      idle_.push_back(&caller);
    }
  }

  [[nodiscard]] bool has_room() const { return !idle_.empty() && sending_.size() < batch_size; }
  [[nodiscard]] bool has_busy() const { return idle_.size() < callers_.size(); }

  void add(std::string_view start, std::string_view ending, Time due) {
    Caller& caller = *sending_.emplace_back(idle_.front());
    idle_.pop_front();
    caller.due = due;
    caller.request.append(start, ending);
    if (batch_) caller.socket.send_early(*batch_, caller.request);
  }

  void send() {
    run_batch();
    for (Caller* const caller : sending_) {
      caller->socket.send(caller->request);
      if (!caller->request.empty()) throw std::runtime_error("A request could not be sent.");
    }
    sending_.clear();
  }

  /// Adds the delay of each good reply that has come. Says whether more may be waiting.
  bool collect(std::vector<std::chrono::nanoseconds>& delays) {
    const int count = epoll_wait(epoll_.get(), events_.data(), batch_size, 0);
    const auto events = std::span(events_).first(std::max(count, 0));
    for (const epoll_event& event : events) {
      http::Socket& socket = static_cast<Caller*>(event.data.ptr)->socket;
      socket.note(event.events);
      if (batch_) socket.receive_early(*batch_);
    }
    run_batch();
    const Time now = std::chrono::steady_clock::now();
    for (const epoll_event& event : events) {
      Caller& caller = *static_cast<Caller*>(event.data.ptr);
      caller.reply += caller.socket.receive(piece_);
      if (caller.socket.input_has_ended) throw std::runtime_error("The server closed a connection.");
      if (!is_whole(caller.reply)) continue;
      if (caller.reply.starts_with("HTTP/1.1 302") || caller.reply.starts_with("HTTP/1.1 201"))
        delays.push_back(now - caller.due);
      caller.reply.clear();
      idle_.push_back(&caller);
    }
    return events.size() == batch_size;
  }

 private:
  static constexpr std::size_t batch_size = http::SocketBatch::most_transfers;

  struct Caller {
    http::Socket socket{Descriptor(::socket(AF_INET, SOCK_STREAM, 0))};
    Time due;
    http::OutputBuffer request;
    std::string reply;
  };

  void run_batch() {
    if (batch_) batch_->run().value();
  }

  Descriptor epoll_{epoll_create1(0)};
  Result<http::SocketBatch> batch_ = http::SocketBatch::open();
  std::vector<Caller> callers_;
  std::deque<Caller*> idle_;
  std::vector<Caller*> sending_;
  std::array<epoll_event, batch_size> events_{};
  std::array<char, 4096> piece_{};
};

}  // namespace

int main(int count, char** given) {  // NOLINT(bugprone-exception-escape): a failure may end the tool.
  const std::span arguments(given, count);
  if (arguments.size() != 6) return 2;
  const std::int64_t rate = std::stol(arguments[2]);
  const std::int64_t total = rate * std::stol(arguments[3]);
  const std::vector<std::string> starts = read_parts(arguments[4]);
  const std::vector<std::string> endings = read_parts(arguments[5]);
  Callers callers(static_cast<std::uint16_t>(std::stoi(arguments[1])), 256);
  std::vector<std::chrono::nanoseconds> delays;
  delays.reserve(total);

  const Time start = std::chrono::steady_clock::now();
  const auto due = [&](std::int64_t number) { return start + 1'000'000'000ns * number / rate; };
  bool has_replies = false;
  for (std::int64_t sent = 0; sent < total || callers.has_busy();) {
    const Time now = std::chrono::steady_clock::now();
    if (now > due(total) + 30s) break;
    for (; sent < total && due(sent) <= now && callers.has_room(); ++sent)
      callers.add(starts[sent % starts.size()], endings[sent % endings.size()], due(sent));
    callers.send();
    // What it sleeps is counted in the delays. It stays awake while it could catch up.
    const bool is_behind = sent < total && due(sent) <= now && callers.has_room();
    if (!is_behind && !has_replies) usleep(250);
    has_replies = callers.collect(delays);
  }
  std::ranges::sort(delays);
  const auto share = [&](std::size_t percent) {
    return delays.at((delays.size() - 1) * percent / 100) / 1us;
  };
  fmt::print("{} {} {} {} {}\n", delays.size(), total - std::ssize(delays), share(50), share(99), share(100));
}
