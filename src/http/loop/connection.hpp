#pragma once

// The part of a client's connection that HTTP/1, HTTP/2 and the TLS handshake share.
//
// In each turn of the loop, `on_events` notes what epoll reported, `act` has the subclass take one step
// (read, parse, answer), and `flush` sends the output. No step is taken while output is unsent, so a client
// that does not read cannot make the server hold ever more. To "linger" is to end the output and discard
// input for a while before closing: closing with input unread makes the kernel send a reset, which could
// destroy the last response.

#include <memory>
#include <optional>

#include "base/async/departure.hpp"
#include "http/loop/channel.hpp"
#include "http/loop/event_loop.hpp"
#include "http/loop/pacer.hpp"
#include "http/request.hpp"

namespace linnet::http {

class Worker;

/// A connection that has been quiet for less than this may have its next request on the way, so it is not
/// closed as idle.
inline constexpr std::chrono::milliseconds quiet_time{200};

/// The messages for a request's body that could not be read.
inline constexpr std::string_view body_cut_short = "The connection closed before the body ended.";
inline constexpr std::string_view body_stalled = "The body stopped arriving before it ended.";
inline constexpr std::string_view body_unwanted = "The request was answered before its body was read.";

/// The base of a client's connection, in any protocol. Only its worker's thread may use it. It reads into the
/// worker's buffer, so an idle connection holds little memory.
class Connection : public Watcher, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Worker& worker, Channel channel, const Client& peer);

  void on_events(std::uint32_t events) final;
  /// Acts on the turn's events.
  void act();
  /// Starts a connection that has inherited a Handshake's channel. The handshake's unsent output then shares
  /// a packet with this connection's first.
  void take_over();
  /// Sends what the socket will take.
  void flush();
  /// These two add the first read of `act`, or the first write of `flush`, to a batch that is run before
  /// them.
  void prepare_to_act(SocketBatch& batch);
  void prepare_to_flush(SocketBatch& batch) { channel_.flush_early(batch); }
  /// What the batch has read for `act`.
  [[nodiscard]] std::string_view early_input() const { return channel_.early_input(); }
  void close();

  /// Ends the connection if it has waited for too long.
  virtual void check_deadline() = 0;
  /// Called repeatedly while the server stops. Ends the connection once that loses no request.
  virtual void wind_down() = 0;
  /// Since when the connection has been idle, or nothing if it has a request or unsent output. Closing an
  /// idle connection loses no answer.
  [[nodiscard]] std::optional<SteadyTime> waiting_since() const;

  /// Since when the connection has waited for its client to send more of a body or to read a response, or
  /// nothing if it waits for neither.
  [[nodiscard]] std::optional<SteadyTime> stalled_since() const;
  [[nodiscard]] virtual std::size_t unsent_bytes() const { return channel_.unsent_bytes(); }

  [[nodiscard]] bool is_closed() const { return is_closed_; }
  [[nodiscard]] int descriptor() const { return channel_.descriptor(); }

 protected:
  /// Does the next piece of work that needs no waiting, and returns whether there may be more. Called only
  /// when all earlier output has been sent.
  virtual bool take_step() = 0;
  /// Whether a step is due once the output is sent, even without new input.
  [[nodiscard]] virtual bool has_work() const = 0;
  [[nodiscard]] virtual bool has_request() const = 0;
  /// Whether the next step is sure to start with `receive`.
  [[nodiscard]] virtual bool will_receive() const { return false; }
  [[nodiscard]] virtual bool awaits_body() const { return false; }
  virtual void on_close() {}

  /// Takes one step, and posts any further steps to the loop, so that other connections get their turns.
  void advance();
  /// Ends the output, and discards input until the client closes or a time-out passes.
  void linger();
  /// Closes the connection if its output has stalled or it has lingered enough. Returns true if it is closed,
  /// lingering or has unsent output, in which case no other deadline applies.
  bool check_ending();

  /// `shared_from_this`, with the subclass's type.
  template <class Self>
  std::shared_ptr<Self> share(Self* self) {
    return {shared_from_this(), self};
  }
  /// Happens when the client ends its output, or the connection closes.
  const Departure& departure();

  std::string_view receive();
  void start_waiting();
  [[nodiscard]] std::chrono::steady_clock::duration waited() const;
  [[nodiscard]] Worker& worker() const { return worker_; }
  Channel& channel() { return channel_; }
  [[nodiscard]] const Channel& channel() const { return channel_; }
  [[nodiscard]] const Client& peer() const { return peer_; }

 private:
  bool discard_input();

  Worker& worker_;
  Channel channel_;
  Client peer_;
  /// The start of the wait that the deadline counts from.
  SteadyTime since_;
  Departure departure_;
  Pacer::Stamp stamp_ = 0;
  bool has_hung_up_ = false;
  bool is_due_to_flush_ = false;
  bool is_lingering_ = false;
  bool is_closed_ = false;
};

}  // namespace linnet::http
