#pragma once

#include <memory>
#include <optional>

#include "http/loop/channel.hpp"
#include "http/loop/event_loop.hpp"
#include "http/loop/pacer.hpp"
#include "http/request.hpp"

namespace linnet::http {

class Worker;

/// A connection that has been quiet for less may have its next request on the way.
inline constexpr std::chrono::milliseconds quiet_time{200};

/// Why a request's body could not be read.
inline constexpr std::string_view body_cut_short = "The connection closed before the body ended.";
inline constexpr std::string_view body_stalled = "The body stopped arriving before it ended.";
inline constexpr std::string_view body_unwanted = "The request was answered before its body was read.";

/// A client's connection, in any protocol. It belongs to its worker's thread and reads into that thread's
/// buffer, so an idle one holds little memory.
class Connection : public Watcher, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Worker& worker, Channel channel, const Client& peer);

  void on_events(std::uint32_t events) final;
  /// Acts on the turn's events.
  void act();
  /// Takes the first step on another connection's channel, whose unsent output then shares a packet with its
  /// own.
  void take_over();
  /// Sends what the socket will take.
  void flush();
  /// These add the read or write that `act` or `flush` will start with to a batch, which is run first.
  void prepare_to_act(SocketBatch& batch);
  void prepare_to_flush(SocketBatch& batch) { channel_.flush_early(batch); }
  /// What the batch has read for `act`.
  [[nodiscard]] std::string_view early_input() const { return channel_.early_input(); }
  void close();

  /// Ends the connection if it has waited for too long.
  virtual void check_deadline() = 0;
  /// Called again and again while the server stops. Ends the connection once that loses no request.
  virtual void wind_down() = 0;
  /// Since when it has had no request in hand, if it has none. Closing it then loses nothing acknowledged.
  [[nodiscard]] std::optional<SteadyTime> waiting_since() const;

  /// Since when it has waited for its client to send more of a body or to take a response, if it does.
  [[nodiscard]] std::optional<SteadyTime> stalled_since() const;
  [[nodiscard]] virtual std::size_t unsent_bytes() const { return channel_.unsent_bytes(); }

  [[nodiscard]] bool is_closed() const { return is_closed_; }
  [[nodiscard]] int descriptor() const { return channel_.descriptor(); }

 protected:
  /// Does the next thing that needs no waiting, and says whether there may be more. All of its own output has
  /// been sent.
  virtual bool take_step() = 0;
  /// Whether a step is due once the output is sent, besides for new input.
  [[nodiscard]] virtual bool has_work() const = 0;
  [[nodiscard]] virtual bool has_request() const = 0;
  /// Whether the next step is sure to start with `receive`.
  [[nodiscard]] virtual bool will_receive() const { return false; }
  [[nodiscard]] virtual bool awaits_body() const { return false; }
  virtual void on_close() {}

  /// Takes one step. Any more are left for later, so that others get their turns.
  void advance();
  /// Ends the output, and discards input for a while, since closing with input unread could destroy the last
  /// response.
  void linger();
  /// Closes it if its output has stalled or its lingering is over. Says whether it is in either state.
  bool check_ending();

  template <class Self>
  std::shared_ptr<Self> share(Self* self) {
    return {shared_from_this(), self};
  }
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
  Pacer::Stamp stamp_ = 0;
  bool is_due_to_flush_ = false;
  bool is_lingering_ = false;
  bool is_closed_ = false;
};

}  // namespace linnet::http
