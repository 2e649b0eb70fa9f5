#include "http/loop/worker.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/text/time_text.hpp"
#include "http/h1/http1_connection.hpp"
#include "http/tls/certificates.hpp"
#include "http/tls/handshake.hpp"

namespace linnet::http {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t input_bytes = 64 * std::size_t{1024};
constexpr milliseconds sweep_interval{250};
constexpr milliseconds draining_sweep_interval{10};
/// When descriptors or memory run short, a client that has stalled for longer than this, in sending a body or
/// reading one, may lose its connection.
constexpr milliseconds stall_time{1000};
constexpr std::size_t most_unsent_bytes = std::size_t{64} << 20;
constexpr std::uint32_t connection_events = EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET;

/// The lowest of the descriptor numbers that are reserved for reaching the stores. The kernel hands out the
/// lowest free number, so a client that gets a reserved one shows that few are left.
int first_spare_descriptor() {
  constexpr rlim_t most_spare = 512;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return static_cast<int>(std::min<rlim_t>(files.rlim_cur - std::min(most_spare, files.rlim_cur / 5),
                                           std::numeric_limits<int>::max()));
}

Error few_descriptors() { return unavailable("few file descriptors are left"); }

}  // namespace

Worker::Worker(WorkerGroup& group, std::unique_ptr<Handler> handler, Metrics& metrics)
    : group_(group),
      handler_(std::move(handler)),
      open_connections_(metrics.gauge("linnet_http_connections", "Open connections.")),
      accept_failures_(metrics.counter("linnet_http_accept_failures_total",
                                       "Times that a connection had to wait for a file descriptor.")),
      failed_handshakes_(
          metrics.counter("linnet_tls_handshake_failures_total", "TLS handshakes that failed.")),
      batched_(metrics.counter("linnet_http_batches_total", "Batches of reads or writes that io_uring did.")),
      input_(input_bytes) {
  for (std::size_t i = 0; i < responses_.size(); ++i) {
    responses_.at(i) =
        &metrics.counter("linnet_http_responses_total", "Responses, by the class of their status.",
                         fmt::format("class=\"{}xx\"", i + 2));
  }
}

void Worker::start(const std::vector<Binding>& bindings) {
  for (const Binding& binding : bindings) acceptors_.emplace_back(*this, binding);
  thread_ = std::thread([this] { run(); });
}

void Worker::pin_to(int core) {
  cpu_set_t only{};
  CPU_SET(core, &only);
  pthread_setaffinity_np(thread_.native_handle(), sizeof only, &only);
}

Future<Done> Worker::stop_accepting() {
  return run_on(loop_, [this] {
    for (const Acceptor& acceptor : acceptors_) {
      for (int taken = 0; taken < SOMAXCONN && accept_one(acceptor);) ++taken;
    }
    listen(false);
    for (Acceptor& acceptor : acceptors_) acceptor.binding = nullptr;
    return Done{};
  });
}

void Worker::drain() {
  loop_.post([this] { drain_start_ = loop_.now(); });
}

void Worker::run() {
  loop_.adopt_this_thread("http");
  if (options().uses_io_uring) {
    if (auto opened = SocketBatch::open()) {
      batch_ = std::move(*opened);
    } else {
      give_up_batches(opened.error());
    }
  }
  SteadyTime last_sweep;
  while (!is_draining() || !connections_.empty() || work_.use_count() > 1) {
    const milliseconds interval = is_draining() ? draining_sweep_interval : sweep_interval;
    if (loop_.now() - last_sweep >= interval) {
      last_sweep = loop_.now();
      sweep();
    }
    loop_.turn(to_flush_.empty() ? interval : milliseconds(0));
    end_turn();
    std::this_thread::sleep_for(pacer_.end_turn(loop_.now()));
  }
}

template <class Use>
void Worker::in_batches(std::span<Connection* const> connections, Preparation prepare, const Use& use) {
  while (!connections.empty()) {
    const auto some = connections.first(std::min(connections.size(), SocketBatch::most_transfers));
    connections = connections.subspan(some.size());
    if (batch_ && some.size() > 1) {
      for (Connection* const connection : some) (connection->*prepare)(*batch_);
      if (!batch_->empty()) batched_.add();
    }
    const Result<> ran = batch_ ? batch_->run() : Done{};
    use(some);
    // The batch is dropped only after `use`, since the input that it did read lies in its buffers.
    if (!ran) give_up_batches(ran.error());
  }
}

void Worker::end_turn() {
  in_batches(to_act_, &Connection::prepare_to_act, [this](std::span<Connection* const> some) {
    look_ahead(some);
    for (Connection* const connection : some) connection->act();
  });
  to_act_.clear();
  // The lists are swapped because a flush may answer the next request, and so add to `to_flush_` again.
  flushing_.swap(to_flush_);
  in_batches(flushing_, &Connection::prepare_to_flush, [](std::span<Connection* const> some) {
    for (Connection* const connection : some) connection->flush();
  });
  flushing_.clear();
  for (Connection* const connection : unwatched_) {
    if (!connection->is_closed() && !loop_.watch(connection->descriptor(), connection_events, *connection))
      connection->close();
  }
  unwatched_.clear();
  for (Connection* const connection : closed_) {
    std::erase(to_flush_, connection);
    connections_.erase(connection);
  }
  closed_.clear();
}

void Worker::look_ahead(std::span<Connection* const> connections) {
  likely_paths_.clear();
  for (const Connection* const connection : connections) {
    if (const std::string_view path = guess_path(connection->early_input()); path.starts_with('/'))
      likely_paths_.push_back(path);
  }
  if (!likely_paths_.empty()) handler_->expect(likely_paths_);
}

void Worker::give_up_batches(const Error& cause) {
  batch_.reset();
  if (group_.has_told_of_batches.exchange(true)) return;
  group_.log.info("Cannot use io_uring: {}. Each redirect takes a little more CPU without it.",
                  cause.message);
}

/// Accepts one connection in a turn, since an accept that finds nobody waiting is costly. While the pacer
/// pauses between turns, one would be too few, so a whole batch is accepted.
void Worker::accept_some(const Acceptor& acceptor) {
  for (std::size_t left = pacer_.is_busy() ? SocketBatch::most_transfers : 1;
       left > 0 && accept_one(acceptor);)
    --left;
}

bool Worker::accept_one(const Acceptor& acceptor) {
  // After a shortage, checks which descriptor is next before accepting. Otherwise clients would take the
  // reserved descriptors one by one.
  if (has_been_short_ && !connections_.empty() &&
      is_spare(Descriptor(fcntl(acceptor.binding->listener.descriptor(), F_DUPFD_CLOEXEC, 0)))) {
    make_room(few_descriptors());
    return false;
  }
  const Certificates* const certificates = acceptor.binding->certificates;
  auto accepted = acceptor.binding->listener.accept();
  if (!accepted) make_room(accepted.error());
  if (!accepted) return false;
  std::optional<Accepted>& client = *accepted;
  if (!client) return false;
  if (is_spare(client->socket)) make_room(few_descriptors());

  // The kernel wakes the same worker first each time, so long-lived connections need spreading.
  constexpr std::int64_t tolerance = 2;
  const auto load = [](const Worker* worker) { return worker->open_connections_.value(); };
  Worker& idlest = *std::ranges::min(group_.workers, {}, load);
  if (load(this) < load(&idlest) + tolerance) {
    open_connections_.add();
    adopt(std::move(*client), certificates);
  } else {
    idlest.open_connections_.add();
    idlest.loop_.post([&idlest, certificates, moved = std::move(*client)]() mutable {
      idlest.adopt(std::move(moved), certificates);
    });
  }
  return true;
}

void Worker::adopt(Accepted accepted, const Certificates* certificates) {
  const TrustedProxies& proxies = options().proxies;
  Client peer{{accepted.peer}};
  peer.may_forward = proxies.trusts(accepted.peer);
  peer.is_proxied = peer.may_forward && proxies.trusts_fully(accepted.peer);
  peer.is_secure = certificates != nullptr;
  Channel channel(std::move(accepted.socket), peer.is_secure ? certificates->context() : nullptr);
  std::shared_ptr<Connection> connection;
  if (peer.is_secure) {
    connection = std::make_shared<Handshake>(*this, std::move(channel), peer);
  } else {
    connection = std::make_shared<Http1Connection>(*this, std::move(channel), peer);
  }
  connections_.emplace(connection.get(), connection);
  unwatched_.push_back(connection.get());
  // Reads without waiting for epoll: the request often comes right behind the last packet of TCP's handshake.
  connection->on_events(EPOLLIN);
}

void Worker::hand_on(const std::shared_ptr<Connection>& successor) {
  open_connections_.add();
  connections_.emplace(successor.get(), successor);
  if (!loop_.rewatch(successor->descriptor(), connection_events, *successor)) return successor->close();
  successor->take_over();
}

void Worker::make_room(const Error& shortage) {
  has_been_short_ = true;
  accept_failures_.add();
  if (group_.accept_warnings.admit()) {
    group_.log.warning(
        "Cannot accept a connection: {}. The longest idle ones are being closed. "
        "Raise the limit on open files (ulimit -n).",
        shortage.message);
  }
  Waiters waiters = waiting_longer_than(quiet_time, &Connection::waiting_since);
  if (waiters.empty()) waiters = waiting_longer_than(stall_time, &Connection::stalled_since);
  // With nothing to close, the listener would fire without end. The next sweep listens again.
  if (waiters.empty()) listen(false);
  const auto last = waiters.begin() + (std::ssize(waiters) + 7) / 8;
  std::ranges::nth_element(waiters, last);
  std::for_each(waiters.begin(), last, [](const auto& entry) { entry.second->close(); });
}

Worker::Waiters Worker::waiting_longer_than(milliseconds span, WaitStart start_of) {
  Waiters waiters;
  for (const auto& [connection, owner] : connections_) {
    const auto since = (connection->*start_of)();
    if (since && loop_.now() - *since > span) waiters.emplace_back(*since, connection);
  }
  return waiters;
}

void Worker::shed_unread_responses(std::size_t unsent_bytes) {
  Waiters waiters = waiting_longer_than(stall_time, &Connection::stalled_since);
  std::ranges::sort(waiters);
  for (const auto& [since, connection] : waiters) {
    if (unsent_bytes <= most_unsent_bytes) break;
    const std::size_t held = connection->unsent_bytes();
    unsent_bytes -= held;
    if (held > 0) connection->close();
  }
}

void Worker::listen(bool wanted) {
  for (Acceptor& acceptor : acceptors_) {
    if (acceptor.binding == nullptr || wanted == acceptor.is_open) continue;
    const int descriptor = acceptor.binding->listener.descriptor();
    if (!wanted) loop_.forget(descriptor);
    acceptor.is_open = wanted && loop_.watch(descriptor, EPOLLIN | EPOLLEXCLUSIVE, acceptor);
  }
}

void Worker::sweep() {
  first_spare_descriptor_ = first_spare_descriptor();
  listen(true);
  const SteadyTime now = loop_.now();
  std::size_t unsent_bytes = 0;
  for (const auto& [connection, owner] : connections_) {
    connection->check_deadline();
    unsent_bytes += connection->unsent_bytes();
    if (!drain_start_) continue;
    connection->wind_down();
    if (now - *drain_start_ > options().drain_timeout) connection->close();
  }
  if (unsent_bytes > most_unsent_bytes) shed_unread_responses(unsent_bytes);
}

std::string_view Worker::date() {
  if (loop_.now() >= date_expiry_) {
    const Instant now = SystemClock().now();
    date_ = format_http_date(now);
    date_expiry_ = loop_.now() + (Seconds(1) - now.time_since_epoch() % Seconds(1));
  }
  return date_;
}

Client Worker::identify(const Client& peer, const RequestHead& head) {
  Client client = peer;
  client.heard_at = loop_.now();
  if (peer.may_forward) {
    static_cast<Remote&>(client) = options().proxies.client_behind(peer.address, head);
  } else if (!group_.has_warned_of_proxy && !head.field("X-Forwarded-For").empty() &&
             !group_.has_warned_of_proxy.exchange(true)) {
    group_.log.warning(
        "X-Forwarded-For from an untrusted peer is being ignored. If Linnet is behind a proxy, "
        "add the proxy's address to http.trusted_proxies.");
  }
  return client;
}

bool Worker::answer_now(const Client& client) {
  try {
    return handler_->answer_now(head_, client, response_);
  } catch (const std::exception& bug) {
    response_ = refuse_for(bug);
    return true;
  }
}

void Worker::answer(Request request, absl::AnyInvocable<void(Response&)> receive) {
  handler_->answer(std::move(request))
      .then(loop_,
            [this, busy = work_, receive = std::move(receive)](const Future<Response>& answer) mutable {
              Response response;
              try {
                response = answer.take();
              } catch (const std::exception& bug) {
                response = refuse_for(bug);
              }
              receive(response);
            });
}

void Worker::pull(const BodySource& source, absl::AnyInvocable<void(Result<BodyPiece>)> receive) {
  source().then(loop_, [this, busy = work_, receive = std::move(receive)](const auto& next) mutable {
    Result<BodyPiece> piece = Error{ErrorCode::internal, {}};
    try {
      piece = next.take();
    } catch (const std::exception& bug) {
      group_.log.error("A response's body met a bug: {}", bug.what());
    }
    receive(std::move(piece));
  });
}

Response Worker::refuse_for(const std::exception& bug) {
  group_.log.error("A request met a bug: {}", bug.what());
  return handler_->refuse(500, bug_message);
}

void Worker::release(Connection& connection) {
  closed_.push_back(&connection);
  open_connections_.add(-1);
}

}  // namespace linnet::http
