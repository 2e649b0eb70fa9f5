#pragma once

#include "http/loop/connection.hpp"

namespace linnet::http {

/// A connection during its TLS handshake. When that ends, the channel passes to an Http1Connection or an
/// Http2Connection, as ALPN chose. Only the worker's thread may use it.
class Handshake final : public Connection {
 public:
  using Connection::Connection;

  void check_deadline() override;
  void wind_down() override;

 private:
  bool take_step() override;
  [[nodiscard]] bool has_work() const override { return false; }
  [[nodiscard]] bool has_request() const override { return false; }

  SteadyTime started_ = std::chrono::steady_clock::now();
};

}  // namespace linnet::http
