// What the server can do that no route of the product shows. The rest is in tests/system.

#include <gtest/gtest.h>
#include <sys/eventfd.h>

#include "http/client/client.hpp"
#include "http/loop/pacer.hpp"
#include "http/server.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using namespace http;
using namespace std::chrono_literals;

class Probe final : public Handler {
 public:
  bool answer_now(const RequestHead& head, const Client& client, Response& response) override {
    if (head.path == "/bug-now") throw std::logic_error("bug");
    if (head.path != "/client") return false;
    response = Response(200, "text/plain", client.address.to_host());
    return true;
  }

  Future<Response> answer(Request request) override {
    if (request.head().path == "/bug") throw std::logic_error("bug");
    if (request.head().path == "/count") co_return co_await count_pieces(request.body());
    Response response(200, "text/plain", "");
    response.stream_from([fails = request.head().path == "/broken", sent = 0]() mutable {
      if (++sent == 3 && fails) return ready<Result<BodyPiece>>(unavailable("down"));
      return ready<Result<BodyPiece>>(BodyPiece{std::string(sent == 2 ? 0 : 100'000, 'x'), sent == 100});
    });
    co_return response;
  }

  Response refuse(int status, std::string_view message) override {
    return {status, "text/plain", std::string(message)};
  }

 private:
  static Future<Response> count_pieces(Body& body) {
    std::size_t total = 0;
    std::size_t largest = 0;
    for (bool is_last = false; !is_last;) {
      const BodyPiece piece = must(co_await body.read_some());
      total += piece.bytes.size();
      largest = std::max(largest, piece.bytes.size());
      is_last = piece.is_last;
    }
    co_return Response(200, "text/plain",
                       fmt::format("{} {}", total, largest <= 65536 ? "in pieces" : "at once"));
  }
};

class HttpServer : public testing::Test {
 protected:
  Result<Reply> ask(const std::string& path, const std::vector<std::string>& fields = {},
                    const std::string& body = "") {
    Listener listener = must(Listener::open(must(Endpoint::parse("localhost:0"))));
    const std::string url = "http://" + listener.endpoint().text() + path;
    std::vector<Binding> bindings;
    bindings.push_back({std::move(listener)});
    const Server server(
        std::move(bindings), options, [] { return std::make_unique<Probe>(); }, scratch.log, scratch.metrics);
    return fetch({body.empty() ? "GET" : "POST", url, fields, body});
  }

  Scratch scratch;
  ServerOptions options;
};

TEST_F(HttpServer, StreamsAResponse) { EXPECT_EQ(must(ask("/stream")).body.size(), 9'900'000); }

TEST_F(HttpServer, AStreamThatFailsDoesNotLookWhole) { EXPECT_FALSE(ask("/broken")); }

TEST_F(HttpServer, StreamsARequestInBoundedPieces) {
  const std::string body(5'000'000, 'x');
  EXPECT_EQ(must(ask("/count", {}, body)).body, "5000000 in pieces");
  EXPECT_EQ(must(ask("/count", {"Transfer-Encoding: chunked"}, body)).body, "5000000 in pieces");
}

TEST_F(HttpServer, ABugIsA500) {
  EXPECT_EQ(must(ask("/bug")).status, 500);
  EXPECT_EQ(must(ask("/bug-now")).status, 500);
}

TEST_F(HttpServer, BelievesOnlyATrustedProxy) {
  EXPECT_EQ(must(ask("/client", {"X-Forwarded-For: 203.0.113.9"})).body, "127.0.0.1");
  options.proxies = must(TrustedProxies::parse({"loopback"}));
  EXPECT_EQ(must(ask("/client", {"X-Forwarded-For: 203.0.113.9"})).body, "203.0.113.9");
}

std::chrono::nanoseconds longest_pause(std::size_t connections, std::chrono::microseconds spacing) {
  Pacer pacer;
  std::vector<Pacer::Stamp> stamps(connections);
  SteadyTime now;
  std::chrono::nanoseconds longest{};
  for (std::size_t i = 0; i < 10'000; ++i) {
    pacer.note_event(stamps[i % connections]);
    now += spacing;
    longest = std::max(longest, pacer.end_turn(now));
  }
  return longest;
}

TEST(Pacer, PausesOnlyForManyBusyConnections) {
  EXPECT_GT(longest_pause(64, 10us), 0us);
  EXPECT_EQ(longest_pause(16, 10us), 0us);
  EXPECT_EQ(longest_pause(1000, 100us), 0us);
}

TEST(Pacer, PausesForAboutEightRequestsWithinBounds) {
  EXPECT_EQ(longest_pause(64, 10us), 150us);
  EXPECT_EQ(longest_pause(64, 40us), 320us);
  EXPECT_EQ(longest_pause(64, 90us), 500us);
}

TEST(EventLoop, HandsOnADescriptorThatItDoesNotWatchYet) {
  struct Counter final : Watcher {
    void on_events(std::uint32_t /*events*/) override { ++told; }
    int told = 0;
  };
  EventLoop loop;
  const Descriptor ready(eventfd(1, 0));
  std::array<Counter, 2> watchers;
  for (Counter& watcher : watchers) {
    ASSERT_TRUE(loop.rewatch(ready.get(), EPOLLIN, watcher));
    loop.turn(0ms);
  }
  for (const Counter& watcher : watchers) EXPECT_EQ(watcher.told, 1);
}

}  // namespace
}  // namespace linnet::test
