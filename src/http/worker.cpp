#include "http/worker.hpp"

#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/time_text.hpp"

namespace linnet::http {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t input_bytes = 64 * std::size_t{1024};
constexpr milliseconds sweep_interval{250};
constexpr milliseconds draining_sweep_interval{10};
/// A connection that has been quiet for less may have its next request on the way.
constexpr milliseconds quiet_time{200};

/// The kernel gives the lowest descriptor that is free. Those from this one up are left for reaching the
/// stores.
int first_spare_descriptor() {
  constexpr rlim_t most_spare = 512;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return static_cast<int>(std::min<rlim_t>(files.rlim_cur - std::min(most_spare, files.rlim_cur / 5),
                                           std::numeric_limits<int>::max()));
}

}  // namespace

Worker::Worker(Crew& crew, std::unique_ptr<Handler> handler, Metrics& metrics)
    : crew_(crew),
      handler_(std::move(handler)),
      open_connections_(metrics.gauge("linnet_http_connections", "Open connections.")),
      accept_failures_(metrics.counter("linnet_http_accept_failures_total",
                                       "Times that a connection had to wait for a file descriptor.")),
      input_(input_bytes) {
  for (std::size_t i = 0; i < responses_.size(); ++i) {
    responses_.at(i) =
        &metrics.counter("linnet_http_responses_total", "Responses, by the class of their status.",
                         fmt::format("class=\"{}xx\"", i + 2));
  }
}

void Worker::start(const Listener& listener) {
  listener_ = &listener;
  thread_ = std::thread([this] { run(); });
}

Future<Done> Worker::stop_accepting() {
  return run_on(loop_, [this] {
    for (int taken = 0; taken < SOMAXCONN && accept_one();) ++taken;
    listen(false);
    listener_ = nullptr;
    return Done{};
  });
}

void Worker::drain() {
  loop_.post([this] { drain_start_ = loop_.now(); });
}

void Worker::run() {
  loop_.adopt_this_thread("http");
  SteadyTime last_sweep;
  while (!is_draining() || !connections_.empty() || work_.use_count() > 1) {
    const milliseconds interval = is_draining() ? draining_sweep_interval : sweep_interval;
    if (loop_.now() - last_sweep >= interval) {
      last_sweep = loop_.now();
      sweep();
    }
    loop_.turn(to_flush_.empty() ? interval : milliseconds(0));
    end_turn();
    if (pacer_.should_pause(loop_.now())) std::this_thread::sleep_for(Pacer::pause);
  }
}

void Worker::end_turn() {
  // A connection that has sent everything goes on to its next request, and may ask again.
  flushing_.swap(to_flush_);
  for (Connection* const connection : flushing_) connection->flush();
  flushing_.clear();
  for (Connection* const connection : closed_) {
    std::erase(to_flush_, connection);
    connections_.erase(connection);
  }
  closed_.clear();
}

void Worker::on_events(std::uint32_t /*events*/) { accept_one(); }

bool Worker::accept_one() {
  auto accepted = listener_->accept();
  if (!accepted) make_room(accepted.error());
  if (!accepted) return false;
  std::optional<Accepted>& client = *accepted;
  if (!client) return false;
  if (client->socket.get() >= first_spare_descriptor_)
    make_room(unavailable("few file descriptors are left"));

  // The kernel wakes the same worker first each time, so long-lived connections need spreading.
  constexpr std::int64_t tolerance = 2;
  const auto load = [](const Worker* worker) { return worker->open_connections_.value(); };
  Worker& idlest = *std::ranges::min(crew_.workers, {}, load);
  if (load(this) < load(&idlest) + tolerance) {
    open_connections_.add();
    adopt(std::move(*client));
  } else {
    idlest.open_connections_.add();
    idlest.loop_.post([&idlest, moved = std::move(*client)]() mutable { idlest.adopt(std::move(moved)); });
  }
  return true;
}

void Worker::adopt(Accepted accepted) {
  const int descriptor = accepted.socket.get();
  const auto connection = std::make_shared<Connection>(*this, std::move(accepted));
  connections_.emplace(connection.get(), connection);
  if (!loop_.watch(descriptor, EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, *connection)) connection->close();
}

void Worker::make_room(const Error& shortage) {
  accept_failures_.add();
  if (crew_.accept_warnings.admit()) {
    crew_.log.warning(
        "Cannot accept a connection: {}. The longest idle ones are being closed. "
        "Raise the limit on open files (ulimit -n).",
        shortage.message);
  }
  std::vector<std::pair<SteadyTime, Connection*>> idle;
  for (const auto& [connection, owner] : connections_) {
    const auto since = connection->waiting_since();
    if (since && loop_.now() - *since > quiet_time) idle.emplace_back(*since, connection);
  }
  // With nothing to close, the listener would fire without end. The next sweep listens again.
  if (idle.empty()) listen(false);
  const auto last = idle.begin() + (std::ssize(idle) + 7) / 8;
  std::ranges::nth_element(idle, last);
  std::for_each(idle.begin(), last, [](const auto& entry) { entry.second->close(); });
}

void Worker::listen(bool wanted) {
  if (listener_ == nullptr || wanted == is_listening_) return;
  if (!wanted) loop_.forget(listener_->descriptor());
  is_listening_ = wanted && loop_.watch(listener_->descriptor(), EPOLLIN | EPOLLEXCLUSIVE, *this);
}

void Worker::sweep() {
  first_spare_descriptor_ = first_spare_descriptor();
  listen(true);
  const SteadyTime now = loop_.now();
  for (const auto& [connection, owner] : connections_) {
    connection->check_deadline();
    if (!drain_start_) continue;
    const auto since = connection->waiting_since();
    const bool is_idle = since && now - *since > quiet_time && !connection->has_partial_head();
    if (is_idle || now - *drain_start_ > options().drain_timeout) connection->close();
  }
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
  if (peer.is_proxied) return {options().proxies.client_behind(peer.address, head), true};
  if (!crew_.has_warned_of_proxy && !head.field("X-Forwarded-For").empty() &&
      !crew_.has_warned_of_proxy.exchange(true)) {
    crew_.log.warning(
        "X-Forwarded-For from an untrusted peer is being ignored. If Linnet is behind a proxy, "
        "add the proxy's address to http.trusted_proxies.");
  }
  return peer;
}

void Worker::report(const std::exception& bug) const {
  crew_.log.error("A request met a bug: {}", bug.what());
}

void Worker::release(Connection& connection) {
  closed_.push_back(&connection);
  open_connections_.add(-1);
}

}  // namespace linnet::http
