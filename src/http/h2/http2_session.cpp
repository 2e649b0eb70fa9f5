#include "http/h2/http2_session.hpp"

#include <nghttp2/nghttp2.h>

#include <array>
#include <new>
#include <vector>

namespace linnet::http {
namespace {

using Listener = Http2Session::Listener;

constexpr std::int32_t stream_window = 256 * 1024;
/// The most bytes of request bodies that wait in memory for one connection.
constexpr std::int32_t connection_window = 1024 * 1024;

Listener& listener_in(void* user) { return *static_cast<Listener*>(user); }

std::string_view text_at(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

bool starts_request(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_HEADERS && frame.headers.cat == NGHTTP2_HCAT_REQUEST;
}

bool ends_stream(const nghttp2_frame& frame) {
  return (frame.hd.type == NGHTTP2_HEADERS || frame.hd.type == NGHTTP2_DATA) &&
         (frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
}

int on_begin_headers(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* user) {
  if (starts_request(*frame)) listener_in(user).on_head_start();
  return 0;
}

int on_header(nghttp2_session* /*session*/, const nghttp2_frame* frame, const std::uint8_t* name,
              std::size_t name_size, const std::uint8_t* value, std::size_t value_size,
              std::uint8_t /*flags*/, void* user) {
  const bool goes_on = !starts_request(*frame) ||
                       listener_in(user).on_field({text_at(name, name_size), text_at(value, value_size)});
  return goes_on ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
}

int on_frame_received(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* user) {
  if (starts_request(*frame)) {
    listener_in(user).on_head_end(frame->hd.stream_id, !ends_stream(*frame));
  } else if (ends_stream(*frame)) {
    listener_in(user).on_body_end(frame->hd.stream_id);
  }
  return 0;
}

int on_data(nghttp2_session* /*session*/, std::uint8_t /*flags*/, StreamId id, const std::uint8_t* bytes,
            std::size_t size, void* user) {
  listener_in(user).on_body(id, text_at(bytes, size));
  return 0;
}

int on_stream_close(nghttp2_session* /*session*/, StreamId id, std::uint32_t error, void* user) {
  listener_in(user).on_stream_close(id, error != NGHTTP2_NO_ERROR);
  return 0;
}

ssize_t read_body(nghttp2_session* /*session*/, StreamId id, std::uint8_t* room, std::size_t size,
                  std::uint32_t* flags, nghttp2_data_source* /*source*/, void* user) {
  const Listener::Portion portion = listener_in(user).take_body(id, {reinterpret_cast<char*>(room), size});
  if (portion.is_last) *flags |= NGHTTP2_DATA_FLAG_EOF;
  if (portion.size == 0 && !portion.is_last) return NGHTTP2_ERR_DEFERRED;
  return static_cast<ssize_t>(portion.size);
}

/// The callbacks and options that all sessions share. They are never freed.
struct Template {
  Template() {
    if (nghttp2_session_callbacks_new(&callbacks) != 0 || nghttp2_option_new(&options) != 0)
      throw std::bad_alloc();
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame_received);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    nghttp2_option_set_no_auto_window_update(options, 1);
    nghttp2_option_set_no_closed_streams(options, 1);
    // A target of 16 KiB grows when it is percent-encoded, and a visitor's query may be added to it.
    nghttp2_option_set_max_send_header_block_length(options, 256 * std::size_t{1024});
  }

  nghttp2_session_callbacks* callbacks = nullptr;
  nghttp2_option* options = nullptr;
};

nghttp2_nv pair_of(const Field& field) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  // These headers differ from one response to the next, and would only push others out of HPACK's table.
  const bool is_unique = field.name == "X-Request-Id" || field.name == "X-Shortener-Code";
  const std::uint8_t flags = is_unique ? NGHTTP2_NV_FLAG_NO_INDEX : NGHTTP2_NV_FLAG_NONE;
  return {bytes(field.name), bytes(field.value), field.name.size(), field.value.size(), flags};
}

std::uint32_t code_of(Http2Session::Reason reason) {
  constexpr std::array codes{NGHTTP2_NO_ERROR, NGHTTP2_INTERNAL_ERROR, NGHTTP2_REFUSED_STREAM,
                             NGHTTP2_ENHANCE_YOUR_CALM};
  return codes.at(static_cast<std::size_t>(reason));
}

}  // namespace

void Http2Session::Release::operator()(nghttp2_session* session) const { nghttp2_session_del(session); }

Http2Session::Http2Session(Listener& listener) {
  static const Template shared;
  nghttp2_session* session = nullptr;
  if (nghttp2_session_server_new2(&session, shared.callbacks, &listener, shared.options) != 0)
    throw std::bad_alloc();
  session_.reset(session);
  constexpr auto settings = std::to_array<nghttp2_settings_entry>({
      {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, most_streams},
      {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, stream_window},
      {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1},
  });
  nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, settings.data(), settings.size());
  nghttp2_session_set_local_window_size(session, NGHTTP2_FLAG_NONE, 0, connection_window);
}

bool Http2Session::receive(std::string_view bytes) {
  return bytes.empty() ||
         nghttp2_session_mem_recv(session_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                  bytes.size()) >= 0;
}

bool Http2Session::send(OutputBuffer& out, std::size_t most_bytes) {
  while (out.bytes().size() < most_bytes) {
    const std::uint8_t* bytes = nullptr;
    const ssize_t size = nghttp2_session_mem_send(session_.get(), &bytes);
    if (size <= 0) return size == 0;
    out.append(text_at(bytes, size));
  }
  return true;
}

bool Http2Session::has_more_to_send() const { return nghttp2_session_want_write(session_.get()) != 0; }

bool Http2Session::is_over() const {
  return nghttp2_session_want_read(session_.get()) == 0 && !has_more_to_send();
}

void Http2Session::respond(StreamId id, std::span<const Field> fields, bool has_body) {
  static thread_local std::vector<nghttp2_nv> pairs;
  pairs.clear();
  for (const Field& field : fields) pairs.push_back(pair_of(field));
  const nghttp2_data_provider body{{}, read_body};
  if (nghttp2_submit_response(session_.get(), id, pairs.data(), pairs.size(), has_body ? &body : nullptr) !=
      0)
    reset(id, Reason::failure);
}

void Http2Session::ask_for_body(StreamId id) {
  const nghttp2_nv status = pair_of({":status", "100"});
  nghttp2_submit_headers(session_.get(), NGHTTP2_FLAG_NONE, id, nullptr, &status, 1, nullptr);
}

void Http2Session::resume(StreamId id) { nghttp2_session_resume_data(session_.get(), id); }

void Http2Session::consume(StreamId id, std::size_t bytes) {
  if (bytes > 0) nghttp2_session_consume(session_.get(), id, bytes);
}

void Http2Session::reset(StreamId id, Reason reason) {
  nghttp2_submit_rst_stream(session_.get(), NGHTTP2_FLAG_NONE, id, code_of(reason));
}

void Http2Session::warn_of_end() { nghttp2_submit_shutdown_notice(session_.get()); }

void Http2Session::go_away() {
  nghttp2_submit_goaway(session_.get(), NGHTTP2_FLAG_NONE,
                        nghttp2_session_get_last_proc_stream_id(session_.get()), NGHTTP2_NO_ERROR, nullptr,
                        0);
}

void Http2Session::abort(Reason reason) {
  nghttp2_session_terminate_session(session_.get(), code_of(reason));
}

}  // namespace linnet::http
