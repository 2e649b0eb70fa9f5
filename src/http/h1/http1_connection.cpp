#include "http/h1/http1_connection.hpp"

#include "http/loop/worker.hpp"

namespace linnet::http {

bool Http1Connection::take_step() {
  switch (phase_) {
    case Phase::reading: return read_requests();
    case Phase::handling: return feed_body();
    case Phase::streaming: pull_stream(); break;
    case Phase::finishing: return finish();
  }
  return false;
}

bool Http1Connection::read_requests() {
  const bool had_unparsed = !unparsed_.empty();
  const std::string_view fresh = std::exchange(has_backlog_, false) ? std::string_view() : receive();
  if (had_unparsed) unparsed_ += fresh;
  const std::string_view bytes = had_unparsed ? unparsed_ : fresh;

  const std::string_view rest = serve(bytes);
  if (has_served_ && !had_unparsed && !fresh.empty()) start_waiting();
  if (rest.size() != unparsed_.size()) std::string(rest).swap(unparsed_);

  if (phase_ == Phase::reading && channel().input_has_ended() && !has_backlog_) enter(Phase::finishing);
  return phase_ == Phase::finishing ||
         (phase_ == Phase::reading && (channel().is_readable() || has_backlog_));
}

std::string_view Http1Connection::serve(std::string_view bytes) {
  constexpr std::size_t most_output = 64 * std::size_t{1024};
  RequestHead& head = worker().head();
  while (!bytes.empty() && phase_ == Phase::reading) {
    if (channel().output().bytes().size() > most_output) {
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

    const Client client = worker().identify(peer(), head);
    if (!head.has_body() && worker().answer_now(client)) {
      closes_at_once_ = !head.keep_alive;
      respond(worker().response());
    } else {
      bytes.remove_prefix(hand_over(head_bytes, bytes, client));
    }
  }
  return bytes;
}

std::size_t Http1Connection::hand_over(std::string_view head_bytes, std::string_view following,
                                       const Client& client) {
  const RequestHead& head = worker().head();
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
  worker().answer(Request(head_bytes, client, std::move(body), departure()),
                  [self = share(this)](Response& response) { self->on_answer(response); });
  return *used;
}

void Http1Connection::on_answer(Response& response) {
  if (is_closed()) return;
  fail_body_read(body_unwanted);
  // The next request would start past the unread rest of this body, so the connection closes instead.
  if (!body_.is_done()) delivery_.keep_alive = false;
  respond(response);
  go_on();
}

void Http1Connection::respond(Response& response) {
  const bool ends_by_closing = response.is_streamed() && !delivery_.is_http11;
  if (ends_by_closing || worker().is_stopping()) delivery_.keep_alive = false;
  response.write_to(channel().output(), worker().date(), delivery_);
  worker().count_response(response.status());
  has_served_ = true;
  if (response.is_streamed() && !delivery_.omits_body) {
    stream_ = response.take_source();
    enter(Phase::streaming);
  } else {
    enter(delivery_.keep_alive ? Phase::reading : Phase::finishing);
  }
}

void Http1Connection::refuse(int status, std::string_view message) {
  Response response = worker().handler().refuse(status, message);
  delivery_ = {};
  respond(response);
}

void Http1Connection::go_on() {
  has_backlog_ = !unparsed_.empty();
  advance();
}

BodySource Http1Connection::body_source() {
  return [&loop = worker().loop(), weak = std::weak_ptr(share(this))] {
    Promise<Result<BodyPiece>> promise;
    auto piece = promise.future();
    loop.post([weak, promise = std::move(promise)]() mutable {
      const auto self = weak.lock();
      if (!self || self->is_closed() || self->phase_ != Phase::handling) {
        promise.set(invalid("{}", body_cut_short));
        return;
      }
      self->body_read_.emplace(std::move(promise));
      self->enter(Phase::handling);
      if (std::exchange(self->owes_continue_, false))
        self->channel().output().append("HTTP/1.1 100 Continue\r\n\r\n");
      self->advance();
    });
    return piece;
  };
}

bool Http1Connection::feed_body() {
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
  } else if (channel().input_has_ended()) {
    fail_body_read(body_cut_short);
  }
  return body_read_ && channel().is_readable();
}

void Http1Connection::settle_body_read(Result<BodyPiece> piece) {
  if (!body_read_) return;
  body_read_->set(std::move(piece));
  body_read_.reset();
}

void Http1Connection::pull_stream() {
  // A stream may have nothing to send for long, so no failed write would show that the client has left.
  if (channel().peer_has_closed() && awaits_stream_) close();
  if (is_closed() || std::exchange(awaits_stream_, true)) return;
  worker().pull(stream_,
                [self = share(this)](const Result<BodyPiece>& piece) { self->on_stream_piece(piece); });
}

void Http1Connection::on_stream_piece(const Result<BodyPiece>& piece) {
  awaits_stream_ = false;
  if (!piece) close();
  if (is_closed()) return;

  if (!delivery_.is_http11) {
    channel().output().append(piece->bytes);
  } else {
    if (!piece->bytes.empty())
      channel().output().append(fmt::format("{:x}\r\n", piece->bytes.size()), piece->bytes, "\r\n");
    if (piece->is_last) channel().output().append("0\r\n\r\n");
  }
  if (piece->is_last) {
    stream_ = nullptr;
    enter(delivery_.keep_alive ? Phase::reading : Phase::finishing);
  }
  go_on();
}

bool Http1Connection::finish() {
  if (channel().input_has_ended() || (closes_at_once_ && unparsed_.empty() && !channel().is_readable())) {
    // The kernel holds the last response back until the output ends. A close alone would discard that
    // response if more input had come meanwhile.
    channel().end_output();
    close();
  } else {
    linger();
  }
  return channel().is_readable();
}

void Http1Connection::check_deadline() {
  if (check_ending()) return;
  const ServerOptions& options = worker().options();
  if (phase_ == Phase::handling) {
    if (waited() > options.stall_timeout) fail_body_read(body_stalled);
  } else if (has_partial_head()) {
    if (waited() <= options.head_timeout) return;
    refuse(408, "The request's head took too long to arrive.");
    go_on();
  } else if (phase_ == Phase::reading) {
    if (waited() > (has_served_ ? options.idle_timeout : options.head_timeout)) close();
  }
}

void Http1Connection::wind_down() {
  if (waiting_since() && waited() > quiet_time && !has_partial_head()) close();
}

void Http1Connection::enter(Phase phase) {
  phase_ = phase;
  if (phase == Phase::finishing) channel().expect_end();
  start_waiting();
}

}  // namespace linnet::http
