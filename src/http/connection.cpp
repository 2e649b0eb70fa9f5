#include "http/connection.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "http/worker.hpp"

namespace linnet::http {
namespace {

constexpr std::chrono::seconds linger_time{5};
constexpr std::string_view bug_message = "The server met a bug. Its log has the details.";

}  // namespace

Connection::Connection(Worker& worker, Accepted accepted)
    : worker_(worker),
      socket_(std::move(accepted.socket)),
      peer_{accepted.peer, worker.options().proxies.trusts(accepted.peer)},
      since_(worker.loop().now()) {}

void Connection::on_events(std::uint32_t events) {
  worker_.pacer().note_event(stamp_);
  if ((events & (EPOLLERR | EPOLLHUP)) != 0) close();
  if ((events & EPOLLRDHUP) != 0) peer_has_closed_ = true;
  if ((events & (EPOLLIN | EPOLLRDHUP)) != 0) is_readable_ = true;
  advance();
}

void Connection::advance() {
  // A client that does not read is not read from, which bounds the memory that it can hold.
  if (unsent_.empty() && take_step() && unsent_.empty()) advance_later();
  if (!unsent_.empty()) worker_.flush_soon(*this);
}

bool Connection::take_step() {
  switch (phase_) {
    case Phase::reading: return read_requests();
    case Phase::handling: return feed_body();
    case Phase::streaming: pull_stream(); break;
    case Phase::finishing: return finish();
    case Phase::lingering: return discard_input();
    case Phase::closed: break;
  }
  return false;
}

void Connection::advance_later() {
  worker_.loop().post([self = shared_from_this()] { self->advance(); });
}

bool Connection::read_requests() {
  const bool had_unparsed = !unparsed_.empty();
  const std::string_view fresh = std::exchange(has_backlog_, false) ? std::string_view() : receive();
  if (had_unparsed) unparsed_ += fresh;
  const std::string_view bytes = had_unparsed ? unparsed_ : fresh;

  const std::string_view rest = serve(bytes);
  if (has_served_ && !had_unparsed && !fresh.empty()) since_ = worker_.loop().now();
  if (rest.size() != unparsed_.size()) std::string(rest).swap(unparsed_);

  if (phase_ == Phase::reading && input_has_ended_ && !has_backlog_) enter(Phase::finishing);
  return phase_ == Phase::finishing || (phase_ == Phase::reading && (is_readable_ || has_backlog_));
}

std::string_view Connection::serve(std::string_view bytes) {
  constexpr std::size_t most_output = 64 * std::size_t{1024};
  RequestHead& head = worker_.head();
  while (!bytes.empty() && phase_ == Phase::reading) {
    if (unsent_.bytes().size() > most_output) {
      has_backlog_ = true;
      break;
    }
    // Some clients end a body with a line break that they do not count. It starts no request.
    if (bytes.starts_with("\r\n")) {
      bytes.remove_prefix(2);
      continue;
    }
    const HeadOutcome outcome = parse_head(bytes, head);
    const auto* const size = std::get_if<HeadSize>(&outcome);
    if (const auto* const malformed = std::get_if<Malformed>(&outcome))
      refuse(malformed->status, malformed->message);
    if (size == nullptr) break;

    const std::string_view head_bytes = bytes.substr(0, size->bytes);
    bytes.remove_prefix(size->bytes);
    delivery_ = {head.is_http11, head.keep_alive, head.method == "HEAD"};

    const Client client = worker_.identify(peer_, head);
    if (head.has_body() || !answer_now(client)) bytes.remove_prefix(hand_over(head_bytes, bytes, client));
  }
  return bytes;
}

bool Connection::answer_now(const Client& client) {
  Response& response = worker_.response();
  try {
    if (!worker_.handler().answer_now(worker_.head(), client, response)) return false;
  } catch (const std::exception& bug) {
    worker_.report(bug);
    response = worker_.handler().refuse(500, bug_message);
  }
  closes_at_once_ = !worker_.head().keep_alive;
  respond(response);
  return true;
}

std::size_t Connection::hand_over(std::string_view head_bytes, std::string_view following,
                                  const Client& client) {
  const RequestHead& head = worker_.head();
  body_ = BodyDecoder(head);
  owes_continue_ = head.expects_continue;
  BodyPiece first;
  const Result<std::size_t> used = body_.decode(following, first.bytes);
  if (!used) {
    refuse(400, used.error().message);
    return following.size();
  }
  first.is_last = body_.is_done();
  Body body(std::move(first), body_.is_done() ? nullptr : body_source(), head.content_length);

  enter(Phase::handling);
  worker_.handler()
      .answer(Request(head_bytes, client, std::move(body)))
      .then(worker_.loop(), [self = shared_from_this(), busy = worker_.stay_for_work()](
                                Future<Response> answer) { self->on_answer(std::move(answer)); });
  return *used;
}

void Connection::on_answer(Future<Response> answer) {
  Response response;
  try {
    response = answer.take();
  } catch (const std::exception& bug) {
    worker_.report(bug);
    response = worker_.handler().refuse(500, bug_message);
  }
  if (phase_ == Phase::closed) return;
  fail_body_read("The request was answered before its body was read.");
  // The next request would start somewhere past a body that nobody wants.
  if (!body_.is_done()) delivery_.keep_alive = false;
  respond(response);
  go_on();
}

void Connection::respond(Response& response) {
  const bool ends_by_closing = response.is_streamed() && !delivery_.is_http11;
  if (ends_by_closing || worker_.is_draining()) delivery_.keep_alive = false;
  response.write_to(unsent_, worker_.date(), delivery_);
  worker_.count_response(response.status());
  has_served_ = true;
  if (response.is_streamed() && !delivery_.omits_body) {
    stream_ = response.take_source();
    enter(Phase::streaming);
  } else {
    enter(delivery_.keep_alive ? Phase::reading : Phase::finishing);
  }
}

void Connection::refuse(int status, std::string_view message) {
  Response response = worker_.handler().refuse(status, message);
  delivery_ = {};

  respond(response);
}

void Connection::go_on() {
  has_backlog_ = !unparsed_.empty();
  advance();
}

BodySource Connection::body_source() {
  return [&loop = worker_.loop(), weak = weak_from_this()] {
    Promise<Result<BodyPiece>> promise;
    auto piece = promise.future();
    loop.post([weak, promise = std::move(promise)]() mutable {
      const auto self = weak.lock();
      if (!self || self->phase_ != Phase::handling) {
        promise.set(invalid("The connection closed before the body ended."));
        return;
      }
      self->body_read_.emplace(std::move(promise));
      self->enter(Phase::handling);
      if (std::exchange(self->owes_continue_, false)) self->unsent_.append("HTTP/1.1 100 Continue\r\n\r\n");
      self->advance();
    });
    return piece;
  };
}

bool Connection::feed_body() {
  if (!body_read_) return false;
  const std::string_view bytes = receive();
  BodyPiece piece;
  const Result<std::size_t> used = body_.decode(bytes, piece.bytes);
  piece.is_last = body_.is_done();
  if (!used) {
    fail_body_read(used.error().message);
  } else if (!piece.bytes.empty() || piece.is_last) {
    unparsed_ = bytes.substr(*used);
    settle_body_read(std::move(piece));
  } else if (input_has_ended_) {
    fail_body_read("The connection closed before the body ended.");
  }
  return body_read_ && is_readable_;
}

void Connection::settle_body_read(Result<BodyPiece> piece) {
  if (!body_read_) return;
  body_read_->set(std::move(piece));
  body_read_.reset();
}

void Connection::pull_stream() {
  // A stream may be quiet for long, so a client that has left is noticed by its closing alone.
  if (peer_has_closed_ && awaits_stream_) close();
  if (phase_ == Phase::closed || std::exchange(awaits_stream_, true)) return;
  stream_().then(worker_.loop(), [self = shared_from_this(), busy = worker_.stay_for_work()](auto next) {
    self->on_stream_piece(std::move(next));
  });
}

void Connection::on_stream_piece(Future<Result<BodyPiece>> next) {
  awaits_stream_ = false;
  Result<BodyPiece> piece = Error{ErrorCode::internal, {}};
  try {
    piece = next.take();
  } catch (const std::exception& bug) {
    worker_.report(bug);
  }
  if (!piece) close();
  if (phase_ == Phase::closed) return;

  if (!delivery_.is_http11) {
    unsent_.append(piece->bytes);
  } else {
    if (!piece->bytes.empty())
      unsent_.append(fmt::format("{:x}\r\n", piece->bytes.size()), piece->bytes, "\r\n");
    if (piece->is_last) unsent_.append("0\r\n\r\n");
  }
  if (piece->is_last) {
    stream_ = nullptr;
    enter(delivery_.keep_alive ? Phase::reading : Phase::finishing);
  }
  go_on();
}

bool Connection::finish() {
  if (input_has_ended_ || (closes_at_once_ && unparsed_.empty() && !is_readable_)) {
    close();
    return false;
  }
  shutdown(socket_.get(), SHUT_WR);
  enter(Phase::lingering);
  return true;
}

bool Connection::discard_input() {
  receive();
  if (input_has_ended_) close();
  return is_readable_;
}

void Connection::check_deadline() {
  const ServerOptions& options = worker_.options();
  const auto waited = worker_.loop().now() - since_;
  if (!unsent_.empty()) {
    if (waited > options.stall_timeout) close();
  } else if (phase_ == Phase::handling) {
    if (waited > options.stall_timeout) fail_body_read("The body stopped arriving before it ended.");
  } else if (has_partial_head()) {
    if (waited <= options.head_timeout) return;
    refuse(408, "The request's head took too long to arrive.");
    go_on();
  } else if (phase_ == Phase::reading) {
    if (waited > (has_served_ ? options.idle_timeout : options.head_timeout)) close();
  } else if (phase_ == Phase::lingering && waited > linger_time) {
    close();
  }
}

std::optional<SteadyTime> Connection::waiting_since() const {
  if (!unsent_.empty() || (phase_ != Phase::reading && phase_ != Phase::lingering)) return std::nullopt;
  return since_;
}

void Connection::close() {
  if (phase_ == Phase::closed) return;
  phase_ = Phase::closed;
  socket_ = Descriptor();
  is_readable_ = false;
  unsent_.clear();
  fail_body_read("The connection closed before the body ended.");
  worker_.release(*this);
}

// This and flush call the kernel directly: the C library's recv and send spend two atomic operations
// each on thread cancellation, which nothing here uses.
std::string_view Connection::receive() {
  if (!is_readable_) return {};
  const std::span<char> buffer = worker_.input();
  const ssize_t count =
      syscall(SYS_recvfrom, socket_.get(), buffer.data(), buffer.size(), 0, nullptr, nullptr);
  // A short read has emptied the socket, which saves the call that would say so. Only the end of the
  // input, if it came with these bytes, will raise no event of its own.
  is_readable_ = count == std::ssize(buffer) || (count > 0 && peer_has_closed_);
  if (count > 0) return {buffer.data(), static_cast<std::size_t>(count)};
  if (count == 0 || errno != EAGAIN) input_has_ended_ = true;
  return {};
}

void Connection::flush() {
  if (unsent_.empty()) return;
  const std::string_view bytes = unsent_.bytes();
  const ssize_t count =
      syscall(SYS_sendto, socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0);
  if (count < 0 && errno != EAGAIN) close();
  if (count <= 0) return;
  unsent_.consume(count);
  since_ = worker_.loop().now();
  if (unsent_.empty() && (phase_ != Phase::reading || is_readable_ || has_backlog_)) advance();
}

void Connection::enter(Phase phase) {
  phase_ = phase;
  since_ = worker_.loop().now();
}

}  // namespace linnet::http
