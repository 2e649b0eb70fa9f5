#include "http/loop/connection.hpp"

#include <sys/epoll.h>

#include "http/loop/worker.hpp"

namespace linnet::http {

Connection::Connection(Worker& worker, Channel channel, const Client& peer)
    : worker_(worker), channel_(std::move(channel)), peer_(peer), since_(worker.loop().now()) {}

void Connection::on_events(std::uint32_t events) {
  worker_.pacer().note_event(stamp_);
  channel_.note(events);
  if ((events & EPOLLRDHUP) != 0) {
    has_hung_up_ = true;
    departure_.announce();
  }
  if (channel_.is_broken()) close();
  worker_.act_soon(*this);
}

void Connection::prepare_to_act(SocketBatch& batch) {
  if (!channel_.has_unsent() && will_receive()) channel_.receive_early(batch);
}

void Connection::act() {
  advance();
  // Early input lies in the batch's buffer, which the next batch reuses. Had the step left it unread, a later
  // read would get another client's bytes.
  if (channel_.has_early_input()) close();
}

void Connection::take_over() {
  take_step();
  advance();
}

void Connection::advance() {
  // A client that does not read is not read from, which bounds the memory that it can hold.
  const bool has_more =
      !is_closed_ && !channel_.has_unsent() && (is_lingering_ ? discard_input() : take_step());
  if (is_closed_) return;
  if (channel_.has_unsent()) {
    if (!std::exchange(is_due_to_flush_, true)) worker_.flush_soon(*this);
  } else if (has_more) {
    worker_.loop().post([self = shared_from_this()] { self->advance(); });
  }
}

void Connection::flush() {
  is_due_to_flush_ = false;
  if (is_closed_) return;
  const bool has_sent = channel_.flush();
  if (channel_.is_broken()) return close();
  if (!has_sent) return;
  start_waiting();
  if (!channel_.has_unsent() && (channel_.is_readable() || has_work())) advance();
}

void Connection::linger() {
  channel_.end_output();
  is_lingering_ = true;
  start_waiting();
  discard_input();
}

bool Connection::discard_input() {
  receive();
  if (channel_.input_has_ended()) close();
  return channel_.is_readable();
}

bool Connection::check_ending() {
  constexpr std::chrono::seconds linger_time{5};
  const bool is_stalled =
      (is_lingering_ || channel_.has_unsent()) && waited() > worker_.options().stall_timeout;
  const bool has_lingered = is_lingering_ && waited() > (worker_.is_draining() ? quiet_time : linger_time) &&
                            !channel_.has_undelivered();
  if (is_stalled || has_lingered) close();
  return is_closed_ || is_lingering_ || channel_.has_unsent();
}

std::optional<SteadyTime> Connection::waiting_since() const {
  if (is_closed_ || channel_.has_unsent() || (!is_lingering_ && has_request())) return std::nullopt;
  return since_;
}

std::optional<SteadyTime> Connection::stalled_since() const {
  if (is_closed_ || (unsent_bytes() == 0 && !awaits_body())) return std::nullopt;
  return since_;
}

void Connection::close() {
  if (std::exchange(is_closed_, true)) return;
  channel_ = Channel(Descriptor(), nullptr);
  departure_.announce();
  on_close();
  worker_.release(*this);
}

const Departure& Connection::departure() {
  if (!departure_.is_expected()) departure_ = Departure::expected();
  if (has_hung_up_) departure_.announce();
  return departure_;
}

std::string_view Connection::receive() { return channel_.receive(worker_.input()); }

void Connection::start_waiting() { since_ = worker_.loop().now(); }

std::chrono::steady_clock::duration Connection::waited() const { return worker_.loop().now() - since_; }

}  // namespace linnet::http
