#pragma once

// The server's side of an HTTP/2 connection, on which each request is a stream.
//
// Shutdown takes two GOAWAY frames, as in RFC 9113. The first asks the client to start no more streams, but
// refuses none, since requests may be on their way. After `quiet_time`, the second names the last stream that
// will be answered. When the open streams have ended, the connection lingers and closes.

#include <map>
#include <optional>
#include <string>

#include "http/h2/http2_head.hpp"
#include "http/h2/http2_session.hpp"
#include "http/loop/connection.hpp"
#include "http/response.hpp"

namespace linnet::http {

/// One HTTP/2 connection and its open streams. Only its worker's thread may use it.
class Http2Connection final : public Connection, private Http2Session::Listener {
 public:
  Http2Connection(Worker& worker, Channel channel, const Client& peer);

  void check_deadline() override;
  void wind_down() override;
  [[nodiscard]] std::size_t unsent_bytes() const override;

 private:
  /// The state of a request that has a body, waits for the handler, or has a response body to send. A
  /// redirect from the cache needs no Stream.
  struct Stream {
    /// When the request's or the response's body last made progress.
    SteadyTime since;
    bool is_answered = false;
    Departure departure;

    std::string received;
    bool has_received_all = false;
    bool owes_continue = false;
    std::optional<Promise<Result<BodyPiece>>> body_read;

    OutputBuffer unsent;
    /// Gives the rest of a streamed response. Null once `unsent` has the end of the body.
    BodySource source;
    bool awaits_source = false;
    bool has_sent_all = false;
  };

  /// How far the shutdown has come: no GOAWAY sent, the first, or the second.
  enum class GoAway : std::uint8_t { none, warned, said };

  bool take_step() override;
  [[nodiscard]] bool has_work() const override;
  [[nodiscard]] bool has_request() const override { return !streams_.empty(); }
  [[nodiscard]] bool awaits_body() const override;
  void on_close() override;

  void on_head_start() override;
  bool on_field(const Field& field) override { return head_.add(field); }
  void on_head_end(StreamId id, bool has_body) override;
  void on_body(StreamId id, std::string_view bytes) override;
  void on_body_end(StreamId id) override;
  Portion take_body(StreamId id, std::span<char> room) override;
  void on_stream_close(StreamId id, bool is_cut_short) override;

  Stream* find(StreamId id);
  Stream& open_stream(StreamId id);
  void respond(StreamId id, Response& response, bool omits_body);
  BodySource body_source(StreamId id);
  void feed_body(StreamId id, Stream& stream);
  void on_stream_piece(StreamId id, Result<BodyPiece> piece);
  void check_stream(StreamId id, Stream& stream);
  void count_reset();

  Http2Session session_;
  Http2Head head_;
  std::map<StreamId, Stream> streams_;
  /// Requests that the handler has not answered. Includes those whose streams were reset, since their work
  /// goes on.
  std::size_t handlers_at_work_ = 0;
  std::size_t recent_resets_ = 0;
  SteadyTime resets_since_;
  /// When a stream last opened or closed. Pings do not count, so they cannot keep an idle connection open.
  SteadyTime last_request_;
  bool has_served_ = false;
  bool is_backed_up_ = false;
  GoAway go_away_ = GoAway::none;
  SteadyTime warned_at_;
};

}  // namespace linnet::http
