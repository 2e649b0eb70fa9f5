#pragma once

// A pipelined connection to one Redis server.

#include <atomic>
#include <mutex>
#include <vector>

#include "backends/redis/stream.hpp"
#include "base/async/thread_pool.hpp"

struct redisReader;

namespace linnet::redis {

using Command = std::vector<std::string>;

struct Reply {
  bool is_error = false;
  /// The text of a string or an error. Empty for a null reply.
  std::string text;
  std::int64_t integer = 0;
  std::vector<Reply> items;
};

using Replies = Result<std::vector<Reply>>;

/// What all of one Client's connections share.
struct ConnectionOptions {
  Url url;
  TlsContext tls;
  /// Rises whenever a connection opens or is lost, since another server, with other data, may then be behind
  /// the address.
  std::atomic<std::uint64_t> era = 0;
};

/// One connection, with a thread that sends all queued commands as one pipeline. It connects when it has to.
/// Any thread may call.
class Server {
 public:
  Server(Address address, ConnectionOptions& options)
      : address_(std::move(address)), options_(options), thread_("redis", 1) {}

  /// Sends the commands with no other command between them. A command that Redis refuses gets a reply with
  /// `is_error` set.
  Future<Replies> send(std::span<const Command* const> commands);

 private:
  struct Request {
    std::size_t count;
    Promise<Replies> promise;
  };
  struct Free {
    void operator()(redisReader* reader) const;
  };

  void flush();
  Result<> connect();
  Replies exchange(std::string_view bytes, std::size_t count);

  Address address_;
  ConnectionOptions& options_;
  std::mutex mutex_;
  std::string queued_bytes_;
  std::vector<Request> queued_;
  std::optional<Stream> stream_;
  std::unique_ptr<redisReader, Free> reader_;
  ThreadPool thread_;
};

}  // namespace linnet::redis
