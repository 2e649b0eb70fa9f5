#include "backends/redis/server.hpp"

#include <hiredis/hiredis.h>
#include <algorithm>

#include "base/system/ip_address.hpp"

namespace linnet::redis {
namespace {

void append_command(std::string& out, const Command& command) {
  fmt::format_to(std::back_inserter(out), "*{}\r\n", command.size());
  for (const std::string& word : command)
    fmt::format_to(std::back_inserter(out), "${}\r\n{}\r\n", word.size(), word);
}

Reply copy_of(const redisReply& parsed) {
  Reply reply{parsed.type == REDIS_REPLY_ERROR,
              parsed.str == nullptr ? "" : std::string(parsed.str, parsed.len), parsed.integer};
  for (const redisReply* const item : std::span(parsed.element, parsed.elements))
    reply.items.push_back(copy_of(*item));
  return reply;
}

}  // namespace

void Server::Free::operator()(redisReader* reader) const { redisReaderFree(reader); }

Future<Replies> Server::send(std::span<const Command* const> commands) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  const std::scoped_lock lock(mutex_);
  if (queued_bytes_.size() > most_bytes) return ready<Replies>(unavailable("it is not keeping up"));
  for (const Command* const command : commands) append_command(queued_bytes_, *command);
  if (queued_.empty()) thread_.post([this] { flush(); });
  return queued_.emplace_back(commands.size()).promise.future();
}

void Server::flush() {
  std::unique_lock lock(mutex_);
  const std::string bytes = std::exchange(queued_bytes_, {});
  std::vector<Request> requests = std::exchange(queued_, {});
  lock.unlock();
  if (requests.empty()) return;

  std::size_t count = 0;
  for (const Request& request : requests) count += request.count;
  const Result<> connected = stream_ ? Result<>() : connect();
  Replies replies = connected ? exchange(bytes, count) : connected.error();
  if (replies) {
    auto next = std::make_move_iterator(replies->begin());
    for (Request& request : requests) {
      const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(request.count));
      request.promise.set(std::vector<Reply>(first, next));
    }
    return;
  }

  stream_.reset();
  ++options_.era;
  lock.lock();
  queued_bytes_.clear();
  for (Request& request : std::exchange(queued_, {})) requests.push_back(std::move(request));
  lock.unlock();
  const Error error = unavailable("{}:{}: {}", address_.host, address_.port, replies.error().message);
  for (Request& request : requests) request.promise.set(error);
}

Result<> Server::connect() {
  const Url& url = options_.url;
  // A Cluster may name its servers by address, though their certificate is for the name that was given.
  const std::string& first_name = url.seeds.front().host;
  const bool takes_first_name = IpAddress::parse(address_.host) && !IpAddress::parse(first_name);
  TRY_ASSIGN(auto opened,
             Stream::open(address_, options_.tls, takes_first_name ? first_name : address_.host));
  stream_ = std::move(opened);
  reader_.reset(redisReaderCreate());
  ++options_.era;

  std::vector<Command> greeting;
  if (!url.password.empty())
    greeting.push_back(url.user.empty() ? Command{"AUTH", url.password}
                                        : Command{"AUTH", url.user, url.password});
  if (url.database != 0) greeting.push_back({"SELECT", std::to_string(url.database)});
  std::string bytes;
  for (const Command& command : greeting) append_command(bytes, command);
  const Replies replies = exchange(bytes, greeting.size());
  TRY(replies);
  const auto refusal = std::ranges::find_if(*replies, &Reply::is_error);
  return refusal == replies->end() ? Result<>() : unavailable("{}", refusal->text);
}

Replies Server::exchange(std::string_view bytes, std::size_t count) {
  if (!stream_) return unavailable("there is no connection");
  TRY(stream_->write(bytes));
  std::vector<Reply> replies;
  std::array<char, 16384> buffer;
  while (replies.size() < count) {
    void* parsed = nullptr;
    if (redisReaderGetReply(reader_.get(), &parsed) != REDIS_OK)
      return unavailable("what answers there is not Redis");
    if (const std::unique_ptr<void, decltype(&freeReplyObject)> owner(parsed, freeReplyObject); owner) {
      replies.push_back(copy_of(*static_cast<const redisReply*>(parsed)));
      continue;
    }
    TRY_ASSIGN(const std::string_view read, stream_->read(buffer));
    redisReaderFeed(reader_.get(), read.data(), read.size());
  }
  return replies;
}

}  // namespace linnet::redis
