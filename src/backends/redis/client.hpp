#pragma once

// A client of Redis, for a single server or a Redis Cluster.

#include <map>
#include <set>

#include "backends/redis/server.hpp"

namespace linnet::redis {

struct KeyedCommand {
  /// The hash slot that all of the command's keys are in.
  std::uint16_t slot;
  Command command;
};

/// Sends each command to the server that has its keys, in a Cluster or not. Any thread may call.
class Client {
 public:
  Client(Url url, TlsContext tls) : options_{std::move(url), std::move(tls)} {}

  /// A count that rises whenever a connection opens or is lost, or a slot moves to an unknown server. What
  /// `survey` learned holds only while the era stays the same.
  [[nodiscard]] std::uint64_t era() const { return options_.era; }

  /// Learns which servers own which slots. A survey must succeed before any other call, and one may run at a
  /// time. Returns a fingerprint of the servers, which changes whenever one may have lost writes by a restart
  /// or a fail-over.
  Future<Result<std::string>> survey();

  /// Runs the commands, following a Cluster's MOVED and ASK redirections. Fails if any command is refused.
  Future<Replies> run(std::vector<KeyedCommand> commands);
  /// The values of the keys, in order, with one MGET for each slot.
  Future<Result<std::vector<std::string>>> get(std::vector<std::string> keys);

 private:
  /// A command that has yet to be answered. `asked` is the server that an ASK named, and without it the
  /// command goes to its slot's owner.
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
  /// Puts each reply into `answers`, and adds the commands that were redirected to `again`.
  Result<> sort_out(std::vector<Reply> replies, const Address& from, const Pipeline& pipeline,
                    std::vector<Reply>& answers, std::vector<PendingCommand>& again);
  /// Acts on a MOVED or an ASK, and returns the command to send again. Returns nothing for any other error.
  std::optional<PendingCommand> follow(std::string_view error, const Address& from, std::size_t index);

  ConnectionOptions options_;
  std::mutex mutex_;
  /// The first slot of each range, with the server that owns the slots from there up to the next range.
  std::map<std::uint16_t, Address> owners_;
  std::set<Address> masters_;
  std::atomic<bool> is_cluster_ = false;
  std::map<Address, std::unique_ptr<Server>> servers_;
};

}  // namespace linnet::redis
