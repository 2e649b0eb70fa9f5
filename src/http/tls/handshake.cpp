#include "http/tls/handshake.hpp"

#include "http/h1/http1_connection.hpp"
#include "http/h2/http2_connection.hpp"
#include "http/loop/worker.hpp"

namespace linnet::http {

bool Handshake::take_step() {
  if (!channel().is_readable()) return false;
  switch (channel().shake_hands()) {
    case Channel::Protocol::undecided: return false;
    case Channel::Protocol::failed:
      worker().count_failed_handshake();
      channel().flush();
      break;
    case Channel::Protocol::http1:
      worker().hand_on(std::make_shared<Http1Connection>(worker(), std::move(channel()), peer()));
      break;
    case Channel::Protocol::http2:
      worker().hand_on(std::make_shared<Http2Connection>(worker(), std::move(channel()), peer()));
      break;
  }
  close();
  return false;
}

void Handshake::check_deadline() {
  if (worker().loop().now() - started_ > worker().options().head_timeout) close();
}

void Handshake::wind_down() {
  constexpr std::chrono::seconds longest_round_trip{1};
  if (waited() > longest_round_trip) close();
}

}  // namespace linnet::http
