#pragma once

#include <optional>
#include <string>

#include "http/h1/body_decoder.hpp"
#include "http/loop/connection.hpp"
#include "http/response.hpp"

namespace linnet::http {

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

  /// Each of these returns whether there may be more to do.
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
  /// The peer asked to close after a request with no body and a quick answer, so lingering would only cost.
  bool closes_at_once_ = false;
  bool owes_continue_ = false;
  std::string unparsed_;
  /// `unparsed_` may hold whole requests, which are answered before more is read.
  bool has_backlog_ = false;

  BodyDecoder body_;
  std::optional<Promise<Result<BodyPiece>>> body_read_;
  BodySource stream_;
  bool awaits_stream_ = false;
};

}  // namespace linnet::http
