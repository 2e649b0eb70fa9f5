#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "http/loop/output_buffer.hpp"
#include "http/request_head.hpp"

struct nghttp2_session;

namespace linnet::http {

using StreamId = std::int32_t;

/// HTTP/2's frames, header compression and flow control, by nghttp2. This is the only class that knows it.
class Http2Session {
 public:
  static constexpr std::uint32_t most_streams = 100;

  /// Is called from inside `receive` and `send`, and may then call all but those two.
  class Listener {
   public:
    struct Portion {
      std::size_t size = 0;
      bool is_last = false;
    };

    virtual ~Listener() = default;

    virtual void on_head_start() = 0;
    /// Its name and value are valid. False ends the connection.
    virtual bool on_field(const Field& field) = 0;
    virtual void on_head_end(StreamId id, bool has_body) = 0;
    /// Each byte must be given to `consume` in time.
    virtual void on_body(StreamId id, std::string_view bytes) = 0;
    virtual void on_body_end(StreamId id) = 0;
    /// Fills `room` with a response's body. With nothing, it is not asked again before `resume`.
    virtual Portion take_body(StreamId id, std::span<char> room) = 0;
    virtual void on_stream_close(StreamId id, bool is_cut_short) = 0;
  };

  enum class Reason : std::uint8_t { none, failure, refusal, excess };

  explicit Http2Session(Listener& listener);

  /// False if the connection cannot go on.
  bool receive(std::string_view bytes);
  /// Stops once `out` has about `most_bytes`. False if the connection cannot go on.
  bool send(OutputBuffer& out, std::size_t most_bytes);
  [[nodiscard]] bool has_more_to_send() const;
  [[nodiscard]] bool is_over() const;

  /// The first field is the status.
  void respond(StreamId id, std::span<const Field> fields, bool has_body);
  void ask_for_body(StreamId id);
  void resume(StreamId id);
  /// Lets the client send as many bytes more.
  void consume(StreamId id, std::size_t bytes);
  void reset(StreamId id, Reason reason);

  /// Asks the client to start no more streams.
  void warn_of_end();
  /// Refuses new streams. The session is over once the others are.
  void go_away();
  /// The session is over once this has been sent.
  void abort(Reason reason);

 private:
  struct Release {
    void operator()(nghttp2_session* session) const;
  };

  std::unique_ptr<nghttp2_session, Release> session_;
};

}  // namespace linnet::http
