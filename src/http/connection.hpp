#pragma once

#include <memory>
#include <optional>
#include <string>

#include "http/body_decoder.hpp"
#include "http/endpoint.hpp"
#include "http/event_loop.hpp"
#include "http/handler.hpp"
#include "http/pacer.hpp"

namespace linnet::http {

class Worker;

/// One HTTP/1.1 connection. It belongs to its worker's thread and reads into that thread's buffer, so an idle
/// one holds little memory.
class Connection final : public Watcher, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Worker& worker, Accepted accepted);

  void on_events(std::uint32_t events) override;

  /// Sends what the socket will take.
  void flush();
  /// Ends the connection if it has waited for too long.
  void check_deadline();
  /// Since when it has had no request in hand, if it has none. Closing it then loses nothing acknowledged.
  [[nodiscard]] std::optional<SteadyTime> waiting_since() const;
  [[nodiscard]] bool has_partial_head() const { return phase_ == Phase::reading && !unparsed_.empty(); }
  void close();

 private:
  enum class Phase : std::uint8_t {
    reading,    // waits for a head
    handling,   // the handler has the request, and may ask for its body
    streaming,  // sends a streamed body
    finishing,  // sends its last bytes
    lingering,  // discards input, since closing with input unread could destroy the last response
    closed,
  };

  /// Does the next thing that needs no waiting. Any more is left for later, so that others get their turns.
  void advance();
  void advance_later();
  /// Each of these returns whether there may be more to do.
  bool take_step();
  bool read_requests();
  bool feed_body();
  bool finish();
  bool discard_input();

  /// Answers the whole requests at the start of `bytes`, and returns what is left.
  std::string_view serve(std::string_view bytes);
  bool answer_now(const Client& client);
  std::size_t hand_over(std::string_view head_bytes, std::string_view following, const Client& client);
  void on_answer(Future<Response> answer);
  void respond(Response& response);
  void refuse(int status, std::string_view message);
  void go_on();

  BodySource body_source();

  void settle_body_read(Result<BodyPiece> piece);
  void fail_body_read(std::string_view message) {
    if (body_read_) settle_body_read(invalid("{}", message));
  }
  void pull_stream();
  void on_stream_piece(Future<Result<BodyPiece>> next);

  /// What the socket has, in the worker's buffer. Empty if that is nothing, for now or for good.
  std::string_view receive();

  void enter(Phase phase);

  Worker& worker_;
  Descriptor socket_;
  Client peer_;
  Phase phase_ = Phase::reading;
  Delivery delivery_;
  /// The start of the wait that the deadline counts from.
  SteadyTime since_;
  bool has_served_ = false;
  bool is_readable_ = false;
  bool peer_has_closed_ = false;
  bool input_has_ended_ = false;
  /// The peer asked to close after a request with no body and a quick answer, so lingering would only cost.
  bool closes_at_once_ = false;
  bool owes_continue_ = false;
  std::string unparsed_;
  /// `unparsed_` may hold whole requests, which are answered before more is read.
  bool has_backlog_ = false;
  OutputBuffer unsent_;
  Pacer::Stamp stamp_ = 0;

  BodyDecoder body_;
  std::optional<Promise<Result<BodyPiece>>> body_read_;
  BodySource stream_;
  bool awaits_stream_ = false;
};

}  // namespace linnet::http
