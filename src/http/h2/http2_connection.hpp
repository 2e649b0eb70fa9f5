#pragma once

#include <map>
#include <optional>
#include <string>

#include "http/h2/http2_head.hpp"
#include "http/h2/http2_session.hpp"
#include "http/loop/connection.hpp"
#include "http/response.hpp"

namespace linnet::http {

/// One HTTP/2 connection, with its requests in hand.
class Http2Connection final : public Connection, private Http2Session::Listener {
 public:
  Http2Connection(Worker& worker, Channel channel, const Client& peer);

  void check_deadline() override;
  void wind_down() override;
  [[nodiscard]] std::size_t unsent_bytes() const override;

 private:
  /// A request that needs more than one frame in answer, or that has a body. A cached redirect makes none.
  struct Stream {
    /// The last progress of either body.
    SteadyTime since;
    bool is_answered = false;

    std::string received;
    bool has_received_all = false;
    bool owes_continue = false;
    std::optional<Promise<Result<BodyPiece>>> body_read;

    OutputBuffer unsent;
    /// Null once `unsent` has the end of the body.
    BodySource source;
    bool awaits_source = false;
    bool has_sent_all = false;
  };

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
  /// With those whose streams were reset, since their work goes on.
  std::size_t handlers_at_work_ = 0;
  std::size_t recent_resets_ = 0;
  SteadyTime resets_since_;
  /// Pings and the like do not move it.
  SteadyTime last_request_;
  bool has_served_ = false;
  bool is_backed_up_ = false;
  GoAway go_away_ = GoAway::none;
  SteadyTime warned_at_;
};

}  // namespace linnet::http
