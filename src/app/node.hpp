#pragma once

#include <memory>

#include "app/settings/settings.hpp"

namespace linnet {

/// A running server.
class Node {
 public:
  /// It answers requests by the time that this returns.
  static Result<std::unique_ptr<Node>> start(const Settings& settings, const Log& log);

  virtual ~Node() = default;

  [[nodiscard]] virtual const http::Endpoint& endpoint() const = 0;
  [[nodiscard]] virtual std::optional<http::Endpoint> secure_endpoint() const = 0;

  /// The link that creates the first admin. Empty if there is one.
  [[nodiscard]] virtual std::string setup_url() const = 0;

  /// Fails /readyz from now on, while everything else is still served.
  virtual void start_draining() = 0;

  /// Finishes the requests in flight and stores their clicks. Fails if any click was lost.
  virtual Result<> stop() = 0;
};

}  // namespace linnet
