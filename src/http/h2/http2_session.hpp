#pragma once

// The HTTP/2 protocol without its I/O, as a wrapper around nghttp2.

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "http/loop/output_buffer.hpp"
#include "http/request_head.hpp"

struct nghttp2_session;

namespace linnet::http {

using StreamId = std::int32_t;

/// HTTP/2's frames, header compression and flow control. This is the only class that uses nghttp2. It does no
/// I/O: its owner passes bytes in and out, on one thread.
class Http2Session {
 public:
  static constexpr std::uint32_t most_streams = 100;

  /// The session's callbacks. They run inside `receive` and `send`, and may call any method of the session
  /// but those two. The listener must outlive the session.
  class Listener {
   public:
    struct Portion {
      std::size_t size = 0;
      bool is_last = false;
    };

    virtual ~Listener() = default;

    virtual void on_head_start() = 0;
    /// Receives a header that nghttp2 has validated. Returning false ends the connection.
    virtual bool on_field(const Field& field) = 0;
    virtual void on_head_end(StreamId id, bool has_body) = 0;
    /// Receives part of a request's body. Every byte must later be counted in `consume`, or the client
    /// stalls.
    virtual void on_body(StreamId id, std::string_view bytes) = 0;
    virtual void on_body_end(StreamId id) = 0;
    /// Fills `room` with more of a response's body. After an empty portion that is not the last, the stream
    /// is not asked again until `resume`.
    virtual Portion take_body(StreamId id, std::span<char> room) = 0;
    virtual void on_stream_close(StreamId id, bool is_cut_short) = 0;
  };

  enum class Reason : std::uint8_t { none, failure, refusal, excess };

  explicit Http2Session(Listener& listener);

  /// Processes bytes from the client. Returns false if the connection cannot go on.
  bool receive(std::string_view bytes);
  /// Appends pending frames until `out` has about `most_bytes`. Returns false if the connection cannot go on.
  bool send(OutputBuffer& out, std::size_t most_bytes);
  [[nodiscard]] bool has_more_to_send() const;
  [[nodiscard]] bool is_over() const;

  /// Queues a response. The first field must be ":status".
  void respond(StreamId id, std::span<const Field> fields, bool has_body);
  /// Queues 100 Continue.
  void ask_for_body(StreamId id);
  void resume(StreamId id);
  /// Reopens the flow-control window, so that the client may send `bytes` more.
  void consume(StreamId id, std::size_t bytes);
  void reset(StreamId id, Reason reason);

  /// Queues the first GOAWAY, which asks the client to start no more streams.
  void warn_of_end();
  /// Queues the final GOAWAY, which refuses new streams. The session is over once the open streams have
  /// ended.
  void go_away();
  /// Queues a GOAWAY after which the session is over, even with streams open.
  void abort(Reason reason);

 private:
  struct Release {
    void operator()(nghttp2_session* session) const;
  };

  std::unique_ptr<nghttp2_session, Release> session_;
};

}  // namespace linnet::http
