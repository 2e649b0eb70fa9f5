#pragma once

// An HTTP thread. Each turn of its loop collects epoll's events, reads and answers every ready connection,
// and then sends all the responses. Four times a second, a sweep checks the connections' deadlines.
//
// To stop, the Server calls `stop_accepting` on every worker, then `drain`, and then `join`. A draining
// worker ends each connection once its requests are answered, or after `drain_timeout`. The thread ends when
// no connection is left and no handler's answer is outstanding.

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "http/loop/connection.hpp"
#include "http/server.hpp"

namespace linnet::http {

class Worker;

/// What a server's workers share.
struct WorkerGroup {
  ServerOptions options;
  const Log& log;
  /// Does not change once the workers have started.
  std::vector<Worker*> workers;
  /// Set before any worker drains.
  std::atomic<bool> is_stopping = false;
  std::atomic<bool> has_warned_of_proxy = false;
  std::atomic<bool> has_told_of_batches = false;
  LogThrottle accept_warnings;
};

/// One HTTP thread: its event loop, its connections and the buffers that they take turns with.
///
/// The first group of functions is for the server's thread, and the second for this thread's connections.
class Worker final {
 public:
  Worker(WorkerGroup& group, std::unique_ptr<Handler> handler, Metrics& metrics);

  void start(const std::vector<Binding>& bindings);
  /// Keeps the thread on that core, if the system lets it.
  void pin_to(int core);
  /// Takes the connections that already wait, and no more.
  Future<Done> stop_accepting();
  /// Ends each connection once its request is answered. The thread then ends, and `join` returns.
  void drain();
  void join() { thread_.join(); }

  EventLoop& loop() { return loop_; }
  Handler& handler() { return *handler_; }
  [[nodiscard]] const ServerOptions& options() const { return group_.options; }
  [[nodiscard]] bool is_stopping() const { return group_.is_stopping; }
  [[nodiscard]] bool is_draining() const { return drain_start_.has_value(); }
  std::span<char> input() { return input_; }
  Pacer& pacer() { return pacer_; }
  /// These two queue a connection for the end of the turn, which reads all requests, answers them, and then
  /// sends the responses. That keeps each task in the CPU's caches, lets one system call do many reads or
  /// writes, and wakes a proxy once.
  void act_soon(Connection& connection) { to_act_.push_back(&connection); }
  void flush_soon(Connection& connection) { to_flush_.push_back(&connection); }
  RequestHead& head() { return head_; }
  Response& response() { return response_; }
  std::vector<Field>& response_fields() { return response_fields_; }
  std::string_view date();
  Client identify(const Client& peer, const RequestHead& head);
  /// Has the handler answer `head()` in `response()`. Returns false if the handler cannot do so at once.
  bool answer_now(const Client& client);
  /// `answer` asks the handler for a response, and `pull` asks a streamed body for its next piece. Both call
  /// `receive` on this thread, which does not end before then. An exception becomes a 500 or an error.
  void answer(Request request, absl::AnyInvocable<void(Response&)> receive);
  void pull(const BodySource& source, absl::AnyInvocable<void(Result<BodyPiece>)> receive);
  void count_response(int status) { responses_.at(status / 100 - 2)->add(); }
  void count_failed_handshake() { failed_handshakes_.add(); }
  /// Registers a connection that has taken over a Handshake's channel. The Handshake then closes.
  void hand_on(const std::shared_ptr<Connection>& successor);
  /// Called by a connection that has closed. The worker lets go of it at the end of the turn.
  void release(Connection& connection);

 private:
  struct Acceptor final : Watcher {
    Acceptor(Worker& its_worker, const Binding& its_binding) : worker(its_worker), binding(&its_binding) {}
    void on_events(std::uint32_t /*events*/) override { worker.accept_some(*this); }

    Worker& worker;
    /// Null once the server has stopped accepting.
    const Binding* binding;
    bool is_open = false;
  };

  using Waiters = std::vector<std::pair<SteadyTime, Connection*>>;
  using WaitStart = std::optional<SteadyTime> (Connection::*)() const;
  using Preparation = void (Connection::*)(SocketBatch&);

  void run();
  void end_turn();
  template <class Use>
  void in_batches(std::span<Connection* const> connections, Preparation prepare, const Use& use);
  void look_ahead(std::span<Connection* const> connections);
  void give_up_batches(const Error& cause);
  void accept_some(const Acceptor& acceptor);
  bool accept_one(const Acceptor& acceptor);
  void adopt(Accepted accepted, const Certificates* certificates);
  Response refuse_for(const std::exception& bug);
  [[nodiscard]] bool is_spare(const Descriptor& one) const { return one.get() >= first_spare_descriptor_; }
  /// Frees file descriptors by closing the eighth of the idle, or else stalled, connections that have waited
  /// longest.
  void make_room(const Error& shortage);
  Waiters waiting_longer_than(Milliseconds span, WaitStart start_of);
  void shed_unread_responses(std::size_t unsent_bytes);
  void listen(bool wanted);
  void sweep();

  WorkerGroup& group_;
  std::unique_ptr<Handler> handler_;
  std::array<Meter*, 4> responses_{};
  Meter& open_connections_;
  Meter& accept_failures_;
  Meter& failed_handshakes_;
  Meter& batched_;

  EventLoop loop_;
  std::deque<Acceptor> acceptors_;
  int first_spare_descriptor_ = 0;
  bool has_been_short_ = false;
  std::unordered_map<Connection*, std::shared_ptr<Connection>> connections_;
  /// Connections accepted in this turn, which epoll does not watch yet. One that is answered and closed
  /// within the turn is never watched.
  std::vector<Connection*> unwatched_;
  /// Closed connections, kept alive until the turn ends, since its later events may still point to them.
  std::vector<Connection*> closed_;
  /// Each outstanding `answer` or `pull` holds a copy of this pointer, and the thread does not end while one
  /// does.
  std::shared_ptr<Done> work_ = std::make_shared<Done>();
  std::optional<SteadyTime> drain_start_;

  std::vector<char> input_;
  std::optional<SocketBatch> batch_;
  std::vector<Connection*> to_act_;
  std::vector<Connection*> to_flush_;
  std::vector<Connection*> flushing_;
  std::vector<std::string_view> likely_paths_;
  Pacer pacer_;
  RequestHead head_;
  Response response_;
  std::vector<Field> response_fields_;
  std::string date_;
  SteadyTime date_expiry_;
  std::thread thread_;
};

}  // namespace linnet::http
