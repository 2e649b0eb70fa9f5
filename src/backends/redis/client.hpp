#pragma once

#include <map>
#include <set>

#include "backends/redis/server.hpp"

namespace linnet::redis {

struct KeyedCommand {
  /// That of all its keys.
  std::uint16_t slot;
  Command command;
};

/// Sends each command to the server that has its keys, in a Cluster or not. Any thread may call.
class Client {
 public:
  Client(Url url, TlsContext tls) : options_{std::move(url), std::move(tls)} {}

  [[nodiscard]] std::uint64_t era() const { return options_.era; }

  /// Learns which servers have the keys. It must come before anything else, and one may run at a time. The
  /// answer changes whenever any of them may have lost writes: by a restart, or by a fail-over.
  Future<Result<std::string>> survey();

  /// Follows MOVED and ASK. Fails if any command is refused.
  Future<Replies> run(std::vector<KeyedCommand> commands);
  /// The values of the keys, in order, with one MGET for each slot.
  Future<Result<std::vector<std::string>>> get(std::vector<std::string> keys);

 private:
  /// Where a command goes next. With no address, to its slot's owner.
  struct PendingCommand {
    std::size_t index;
    std::optional<Address> asked;
  };
  struct Pipeline {
    std::vector<PendingCommand> pending;
    std::vector<const Command*> commands;
  };

  Future<Result<std::map<std::uint16_t, Address>>> find_owners();
  Future<Result<std::string>> identify(Address address);
  Future<Replies> send(const Address& address, std::span<const Command* const> commands);
  Future<Replies> send_one(const Address& address, const Command& command);
  std::map<Address, Pipeline> plan(std::span<const PendingCommand> pending,
                                   std::span<const KeyedCommand> commands);
  /// Puts each reply among the answers, and notes the commands that must go elsewhere.
  Result<> sort_out(std::vector<Reply> replies, const Address& from, const Pipeline& pipeline,
                    std::vector<Reply>& answers, std::vector<PendingCommand>& again);
  /// Nothing if the error is no redirection.
  std::optional<PendingCommand> follow(std::string_view error, const Address& from, std::size_t index);

  ConnectionOptions options_;
  std::mutex mutex_;
  /// Each server owns the slots from its key up to the next.
  std::map<std::uint16_t, Address> owners_;
  std::set<Address> masters_;
  std::atomic<bool> is_cluster_ = false;
  std::map<Address, std::unique_ptr<Server>> servers_;
};

}  // namespace linnet::redis
