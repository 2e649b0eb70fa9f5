#pragma once

#include <optional>
#include <string>

#include "http/h1/body_decoder.hpp"
#include "http/loop/connection.hpp"
#include "http/response.hpp"

namespace linnet::http {

/// An HTTP/1.1 or HTTP/1.0 connection. It answers pipelined requests one at a time, in order. A request that
/// the handler answers at once never leaves the `reading` phase. Only its worker's thread may use it.
class Http1Connection final : public Connection {
 public:
  using Connection::Connection;

  void check_deadline() override;
  void wind_down() override;

 private:
  enum class Phase : std::uint8_t {
    reading,    // waits for a head
    handling,   // the handler has the request, and may ask for its body
    streaming,  // sends a streamed body
    finishing,  // sends its last bytes
  };

  bool take_step() override;
  [[nodiscard]] bool has_work() const override {
    return phase_ != Phase::reading || has_backlog_ || channel().input_has_ended();
  }
  [[nodiscard]] bool has_request() const override { return phase_ != Phase::reading; }
  [[nodiscard]] bool will_receive() const override { return phase_ == Phase::reading && !has_backlog_; }
  [[nodiscard]] bool awaits_body() const override { return body_read_.has_value(); }
  void on_close() override { fail_body_read(body_cut_short); }

  /// The steps of the reading, handling and finishing phases. Each returns whether there may be more to do.
  bool read_requests();
  bool feed_body();
  bool finish();

  /// Answers the whole requests at the start of `bytes`, and returns what is left.
  std::string_view serve(std::string_view bytes);
  std::size_t hand_over(std::string_view head_bytes, std::string_view following, const Client& client);
  void on_answer(Response& response);
  void respond(Response& response);
  void refuse(int status, std::string_view message);
  void go_on();

  BodySource body_source();

  void settle_body_read(Result<BodyPiece> piece);
  void fail_body_read(std::string_view message) {
    if (body_read_) settle_body_read(invalid("{}", message));
  }
  void pull_stream();
  void on_stream_piece(const Result<BodyPiece>& piece);

  [[nodiscard]] bool has_partial_head() const { return phase_ == Phase::reading && !unparsed_.empty(); }
  void enter(Phase phase);

  Phase phase_ = Phase::reading;
  Delivery delivery_;
  bool has_served_ = false;
  /// The last request had no body, was answered at once, and asked to close. No more input is expected, so
  /// the connection can close without lingering.
  bool closes_at_once_ = false;
  /// The client waits for 100 Continue, which is sent when the handler first reads the body.
  bool owes_continue_ = false;
  std::string unparsed_;
  /// `unparsed_` may hold whole requests, which are answered before more is read.
  bool has_backlog_ = false;

  BodyDecoder body_;
  /// The handler's read of the request's body, while it waits for input.
  std::optional<Promise<Result<BodyPiece>>> body_read_;
  BodySource stream_;
  bool awaits_stream_ = false;
};

}  // namespace linnet::http
