#pragma once

// TCP addresses, and the sockets that listen on them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/system/file.hpp"
#include "base/system/ip_address.hpp"

namespace linnet::http {

struct Endpoint {
  IpAddress address;
  std::uint16_t port = 0;

  /// HOST:PORT, where the host is an address, "localhost", or empty for every IPv4 address.
  static Result<Endpoint> parse(std::string_view text);

  [[nodiscard]] std::string text() const;
  /// Where a program on this machine reaches a listener that has this endpoint.
  [[nodiscard]] Endpoint reached_locally() const;
};

struct Accepted {
  Descriptor socket;
  IpAddress peer;
};

/// A listening socket that never blocks. Any thread may accept.
class Listener {
 public:
  /// `setting` is what a failure tells the user to change.
  static Result<Listener> open(const Endpoint& endpoint, std::string_view setting = "--listen");

  /// The address listened on, with the port that the kernel chose if 0 was asked for.
  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  [[nodiscard]] int descriptor() const { return socket_.get(); }

  /// Makes accepted connections send the ACK of their first packets together with the answer, which saves a
  /// packet. Only for a protocol whose clients send nothing more until they have an answer, as in a TLS
  /// handshake.
  void delay_acknowledgements() const;

  /// Returns the next waiting connection, if any. Fails when the process is out of descriptors or memory.
  [[nodiscard]] Result<std::optional<Accepted>> accept() const;

 private:
  Listener(Descriptor socket, const Endpoint& endpoint) : socket_(std::move(socket)), endpoint_(endpoint) {}

  Descriptor socket_;
  Endpoint endpoint_;
};

}  // namespace linnet::http
