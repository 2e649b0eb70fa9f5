#include "http/h2/http2_connection.hpp"

#include "http/loop/worker.hpp"

namespace linnet::http {
namespace {

using Reason = Http2Session::Reason;

void fail_read(std::optional<Promise<Result<BodyPiece>>>& read, std::string_view message) {
  if (read) read->set(invalid("{}", message));
  read.reset();
}

}  // namespace

Http2Connection::Http2Connection(Worker& worker, Channel channel, const Client& peer)
    : Connection(worker, std::move(channel), peer), session_(*this), last_request_(worker.loop().now()) {}

bool Http2Connection::take_step() {
  constexpr std::size_t most_output = 64 * std::size_t{1024};
  // No more is read while much waits to be sent, so that a client which does not read cannot pile up answers.
  const bool is_sound =
      (is_backed_up_ || session_.receive(receive())) && session_.send(channel().output(), most_output);
  is_backed_up_ = channel().output().bytes().size() >= most_output;
  if (!is_sound || (channel().input_has_ended() && !channel().has_unsent())) {
    close();
  } else if (!channel().has_unsent() && session_.is_over()) {
    linger();
  }
  return channel().is_readable();
}

bool Http2Connection::has_work() const {
  return is_backed_up_ || session_.has_more_to_send() || session_.is_over() || channel().input_has_ended();
}

void Http2Connection::on_close() {
  for (auto& [id, stream] : streams_) {
    stream.departure.announce();
    fail_read(stream.body_read, body_cut_short);
  }
  streams_.clear();
}

Http2Connection::Stream* Http2Connection::find(StreamId id) {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : &found->second;
}

Http2Connection::Stream& Http2Connection::open_stream(StreamId id) {
  Stream& stream = streams_[id];
  stream.since = worker().loop().now();
  return stream;
}

void Http2Connection::on_head_start() { head_.start(); }

void Http2Connection::on_head_end(StreamId id, bool has_body) {
  last_request_ = worker().loop().now();
  has_served_ = true;
  const std::string_view bytes = head_.finish();
  RequestHead& head = worker().head();
  const HeadOutcome outcome = parse_head(bytes, head);
  const bool omits_body = head.method == "HEAD";
  if (has_body) open_stream(id).owes_continue = head.expects_continue;
  if (const auto* const malformed = std::get_if<Malformed>(&outcome)) {
    Response refusal = worker().handler().refuse(malformed->status, malformed->message);
    return respond(id, refusal, omits_body);
  }
  const Client client = worker().identify(peer(), head);
  if (!has_body && worker().answer_now(client)) return respond(id, worker().response(), omits_body);
  if (handlers_at_work_ >= Http2Session::most_streams) return session_.reset(id, Reason::refusal);

  Stream& stream = open_stream(id);
  stream.has_received_all = !has_body;
  Body body({"", !has_body}, has_body ? body_source(id) : nullptr, head.content_length);
  ++handlers_at_work_;
  stream.departure = Departure::expected();
  worker().answer(Request(bytes, client, std::move(body), stream.departure),
                  [self = share(this), id, omits_body](Response& response) {
                    --self->handlers_at_work_;
                    if (self->find(id) == nullptr) return;
                    self->respond(id, response, omits_body);
                    self->advance();
                  });
}

void Http2Connection::respond(StreamId id, Response& response, bool omits_body) {
  const bool has_body = !omits_body && (response.is_streamed() || !response.body().empty());
  // Unsent bodies are capped, since a client may ask for a hundred and open its flow-control window for none.
  constexpr std::size_t most_unsent = std::size_t{4} << 20;
  if (has_body && unsent_bytes() > most_unsent) return session_.reset(id, Reason::excess);
  const std::string status = std::to_string(response.status());
  const std::string length = std::to_string(response.body().size());
  std::vector<Field>& fields = worker().response_fields();
  fields.assign({{":status", status}, {"date", worker().date()}});
  response.list_fields(fields);
  if (!response.body().empty()) fields.push_back({"content-length", length});
  session_.respond(id, fields, has_body);
  worker().count_response(response.status());
  if (!has_body && find(id) == nullptr) return;

  Stream& stream = open_stream(id);
  stream.is_answered = true;
  stream.has_sent_all = !has_body;
  fail_read(stream.body_read, body_unwanted);
  session_.consume(id, std::exchange(stream.received, {}).size());
  if (!has_body) return;
  stream.unsent.append(response.body());
  stream.source = response.take_source();
}

std::size_t Http2Connection::unsent_bytes() const {
  std::size_t unsent = Connection::unsent_bytes();
  for (const auto& [id, stream] : streams_) unsent += stream.unsent.bytes().size();
  return unsent;
}

bool Http2Connection::awaits_body() const {
  return std::ranges::any_of(streams_, [](const auto& entry) { return entry.second.body_read.has_value(); });
}

BodySource Http2Connection::body_source(StreamId id) {
  return [&loop = worker().loop(), weak = std::weak_ptr(share(this)), id] {
    Promise<Result<BodyPiece>> promise;
    auto piece = promise.future();
    loop.post([weak, id, promise = std::move(promise)]() mutable {
      const auto self = weak.lock();
      Stream* const stream = self ? self->find(id) : nullptr;
      if (stream == nullptr || stream->is_answered) return promise.set(invalid("{}", body_cut_short));
      stream->body_read.emplace(std::move(promise));
      if (std::exchange(stream->owes_continue, false)) self->session_.ask_for_body(id);
      self->feed_body(id, *stream);
      self->advance();
    });
    return piece;
  };
}

void Http2Connection::on_body(StreamId id, std::string_view bytes) {
  Stream* const stream = find(id);
  if (stream == nullptr || stream->is_answered) return session_.consume(id, bytes.size());
  stream->received += bytes;
  feed_body(id, *stream);
}

void Http2Connection::on_body_end(StreamId id) {
  Stream* const stream = find(id);
  if (stream == nullptr) return;
  stream->has_received_all = true;
  feed_body(id, *stream);
}

void Http2Connection::feed_body(StreamId id, Stream& stream) {
  if (!stream.is_answered) stream.since = worker().loop().now();
  if (!stream.body_read || (stream.received.empty() && !stream.has_received_all)) return;
  session_.consume(id, stream.received.size());
  stream.body_read->set(BodyPiece{std::exchange(stream.received, {}), stream.has_received_all});
  stream.body_read.reset();
}

Http2Connection::Portion Http2Connection::take_body(StreamId id, std::span<char> room) {
  Stream* const stream = find(id);
  if (stream == nullptr) return {0, true};
  const std::size_t size = stream->unsent.bytes().copy(room.data(), room.size());
  stream->unsent.consume(size);
  stream->since = worker().loop().now();
  stream->has_sent_all = stream->unsent.empty() && !stream->source;
  if (stream->unsent.empty() && stream->source && !std::exchange(stream->awaits_source, true)) {
    worker().pull(stream->source, [self = share(this), id](Result<BodyPiece> piece) {
      self->on_stream_piece(id, std::move(piece));
    });
  }
  return {size, stream->has_sent_all};
}

void Http2Connection::on_stream_piece(StreamId id, Result<BodyPiece> piece) {
  Stream* const stream = find(id);
  if (stream == nullptr) return;
  if (piece) {
    stream->awaits_source = false;
    stream->since = worker().loop().now();
    stream->unsent.append(piece->bytes);
    if (piece->is_last) stream->source = nullptr;
    session_.resume(id);
  } else {
    session_.reset(id, Reason::failure);
  }
  advance();
}

void Http2Connection::on_stream_close(StreamId id, bool is_cut_short) {
  last_request_ = worker().loop().now();
  Stream* const stream = find(id);
  if (is_cut_short || (stream != nullptr && !stream->is_answered)) count_reset();
  if (stream == nullptr) return;
  stream->departure.announce();
  fail_read(stream->body_read, body_cut_short);
  session_.consume(id, stream->received.size());
  streams_.erase(id);
}

/// Ends a connection with too many reset streams (the "rapid reset" attack). Opening a stream costs a client
/// next to nothing, whichever side then resets it.
void Http2Connection::count_reset() {
  constexpr std::size_t most_resets = std::size_t{2} * Http2Session::most_streams;
  constexpr std::chrono::seconds period{10};
  if (const SteadyTime now = worker().loop().now(); now - resets_since_ > period) {
    resets_since_ = now;
    recent_resets_ = 0;
  }
  if (++recent_resets_ == most_resets) session_.abort(Reason::excess);
}

void Http2Connection::check_deadline() {
  if (check_ending()) return;
  const ServerOptions& options = worker().options();
  for (auto& [id, stream] : streams_) check_stream(id, stream);
  const auto idle = worker().loop().now() - last_request_;
  if (streams_.empty() && idle > (has_served_ ? options.idle_timeout : options.head_timeout))
    session_.abort(Reason::none);
  if (session_.has_more_to_send()) advance();
}

void Http2Connection::check_stream(StreamId id, Stream& stream) {
  // Some clients drop a response whose stream is reset before they have read it.
  constexpr std::chrono::seconds time_to_read{1};
  const auto waited = worker().loop().now() - stream.since;
  if (stream.has_sent_all && !stream.has_received_all && waited > time_to_read)
    session_.reset(id, Reason::none);
  if (waited <= worker().options().stall_timeout) return;
  fail_read(stream.body_read, body_stalled);
  if (stream.is_answered && !stream.awaits_source) session_.reset(id, Reason::failure);
}

/// Takes the next step of the shutdown: the first GOAWAY, or after `quiet_time` the second.
void Http2Connection::wind_down() {
  if (check_ending() || go_away_ == GoAway::said) return;
  if (go_away_ == GoAway::none) {
    session_.warn_of_end();
    warned_at_ = worker().loop().now();
    go_away_ = GoAway::warned;
  } else if (worker().loop().now() - warned_at_ > quiet_time) {
    session_.go_away();
    go_away_ = GoAway::said;
  }
  advance();
}

}  // namespace linnet::http
