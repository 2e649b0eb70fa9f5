#include "backends/redis/client.hpp"

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"

namespace linnet::redis {
namespace {

/// One field of what INFO answers.
std::string_view field_of(std::string_view info, std::string_view name) {
  for (const std::string_view line : split(info, '\n')) {
    if (cut(line, ':').before == name) return trim(cut(line, ':').after);
  }
  return {};
}

/// The address in a reply from `teller`. An empty host means the teller's own.
Address address_of(std::string_view host, std::int64_t port, const Address& teller) {
  return {host.empty() ? teller.host : std::string(host), static_cast<std::uint16_t>(port)};
}

}  // namespace

Future<Replies> Client::send(const Address& address, std::span<const Command* const> commands) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Server>& server = servers_[address];
  if (!server) server = std::make_unique<Server>(address, options_);
  return server->send(commands);
}

Future<Replies> Client::send_one(const Address& address, const Command& command) {
  return send(address, std::array{&command});
}

Future<Result<std::map<std::uint16_t, Address>>> Client::find_owners() {
  std::vector<Address> known;
  {
    const std::scoped_lock lock(mutex_);
    if (is_cluster_) known.assign(masters_.begin(), masters_.end());
  }
  known.insert(known.end(), options_.url.seeds.begin(), options_.url.seeds.end());

  const Command slots{"CLUSTER", "SLOTS"};
  std::map<std::uint16_t, Address> owners;
  Error failure = unavailable("its Cluster has no slots assigned");
  for (const Address& address : known) {
    const Replies replies = co_await send_one(address, slots);
    if (!replies) {
      failure = replies.error();
      continue;
    }
    is_cluster_ = !replies->front().is_error;
    if (!is_cluster_) owners[0] = address;
    for (const Reply& range : replies->front().items) {
      if (range.items.size() < 3 || range.items[2].items.size() < 2) continue;
      const std::vector<Reply>& master = range.items[2].items;
      owners[static_cast<std::uint16_t>(range.items[0].integer)] =
          address_of(master[0].text, master[1].integer, address);
    }
    if (owners.contains(0)) co_return owners;
  }
  co_return failure;
}

Future<Result<std::string>> Client::identify(Address address) {
  const Command server{"INFO", "server"};
  const Command replication{"INFO", "replication"};
  const std::array commands{&server, &replication};
  const Replies replies = co_await send(address, commands);
  CO_TRY(replies);
  if (replies->front().is_error) co_return unavailable("{}", replies->front().text);
  if (field_of(replies->back().text, "role") != "master") {
    // The host name may lead to the new master by now, which only a new connection would find.
    const Command quit{"QUIT"};
    std::ignore = co_await send_one(address, quit);
    co_return unavailable("{}:{} is a replica", address.host, address.port);
  }
  co_return fmt::format("{} {}", field_of(replies->front().text, "run_id"),
                        field_of(replies->back().text, "master_replid"));
}

Future<Result<std::string>> Client::survey() {
  CO_TRY_ASSIGN(auto owners, co_await find_owners());
  std::set<Address> masters;
  for (const auto& [slot, address] : owners) masters.insert(address);
  std::set<std::string> identities;
  for (const Address& address : masters) {
    CO_TRY_ASSIGN(const std::string identity, co_await identify(address));
    identities.insert(identity);
  }

  // Declared before the lock, so that servers which have left are destroyed, and their threads joined, after
  // it is released.
  std::vector<std::unique_ptr<Server>> gone;
  const std::scoped_lock lock(mutex_);
  for (auto& [address, server] : servers_) {
    if (masters_.contains(address) && !masters.contains(address)) gone.push_back(std::move(server));
  }
  std::erase_if(servers_, [](const auto& entry) { return !entry.second; });
  owners_ = std::move(owners);
  masters_ = std::move(masters);
  std::string all;
  for (const std::string& identity : identities) all += identity;
  co_return to_hex(digest(all));
}

std::map<Address, Client::Pipeline> Client::plan(std::span<const PendingCommand> pending,
                                                 std::span<const KeyedCommand> commands) {
  static const Command asking{"ASKING"};
  std::map<Address, Pipeline> pipelines;
  const std::scoped_lock lock(mutex_);
  for (const PendingCommand& waiting : pending) {
    const KeyedCommand& keyed = commands[waiting.index];
    Pipeline& pipeline =
        pipelines[waiting.asked ? *waiting.asked : std::prev(owners_.upper_bound(keyed.slot))->second];
    pipeline.pending.push_back(waiting);
    if (waiting.asked) pipeline.commands.push_back(&asking);
    pipeline.commands.push_back(&keyed.command);
  }
  return pipelines;
}

std::optional<Client::PendingCommand> Client::follow(std::string_view error, const Address& from,
                                                     std::size_t index) {
  const std::vector<std::string_view> words = split(error, ' ');
  if (words.size() != 3 || (words[0] != "MOVED" && words[0] != "ASK")) return std::nullopt;
  const std::size_t colon = words[2].rfind(':');
  const Address to =
      address_of(words[2].substr(0, colon), parse_integer<int>(words[2].substr(colon + 1)).value_or(0), from);
  if (words[0] == "ASK") return PendingCommand{index, to};

  const auto slot = parse_integer<std::uint16_t>(words[1]).value_or(0);
  const std::scoped_lock lock(mutex_);
  const auto next = static_cast<std::uint16_t>(slot + 1);
  owners_.try_emplace(next, std::prev(owners_.upper_bound(next))->second);
  owners_[slot] = to;
  if (!masters_.contains(to)) ++options_.era;
  return PendingCommand{index};
}

Result<> Client::sort_out(std::vector<Reply> replies, const Address& from, const Pipeline& pipeline,
                          std::vector<Reply>& answers, std::vector<PendingCommand>& again) {
  std::size_t place = 0;
  for (const PendingCommand& waiting : pipeline.pending) {
    place += waiting.asked ? 2 : 1;
    const Reply& reply = answers[waiting.index] = std::move(replies[place - 1]);
    if (!reply.is_error) continue;
    const std::optional<PendingCommand> next = follow(reply.text, from, waiting.index);
    if (!next) return unavailable("{}", reply.text);
    again.push_back(*next);
  }
  return Done{};
}

Future<Replies> Client::run(std::vector<KeyedCommand> commands) {
  constexpr int most_rounds = 4;
  std::vector<Reply> answers(commands.size());
  std::vector<PendingCommand> pending(commands.size());
  for (std::size_t i = 0; i < pending.size(); ++i) pending[i].index = i;

  for (int round = 0; !pending.empty(); ++round) {
    if (round == most_rounds) co_return unavailable("its Cluster keeps sending a command on");
    const std::map<Address, Pipeline> pipelines = plan(std::exchange(pending, {}), commands);
    std::vector<Future<Replies>> coming;
    coming.reserve(pipelines.size());
    for (const auto& [address, pipeline] : pipelines) coming.push_back(send(address, pipeline.commands));

    auto next = coming.begin();
    for (const auto& [address, pipeline] : pipelines) {
      const Future<Replies>& sent = *next++;
      CO_TRY_ASSIGN(std::vector<Reply> replies, co_await sent);
      CO_TRY(sort_out(std::move(replies), address, pipeline, answers, pending));
    }
  }
  co_return answers;
}

Future<Result<std::vector<std::string>>> Client::get(std::vector<std::string> keys) {
  std::map<std::uint16_t, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < keys.size(); ++i) places[is_cluster_ ? slot_of(keys[i]) : 0].push_back(i);
  std::vector<KeyedCommand> commands;
  for (const auto& [slot, its_places] : places) {
    Command& command = commands.emplace_back(slot, Command{"MGET"}).command;
    for (const std::size_t place : its_places) command.push_back(std::move(keys[place]));
  }
  Replies replies = co_await run(std::move(commands));
  CO_TRY(replies);

  std::vector<std::string> values(keys.size());
  auto reply = replies->begin();
  for (const auto& [slot, its_places] : places) {
    for (std::size_t i = 0; i < its_places.size() && i < reply->items.size(); ++i)
      values[its_places[i]] = std::move(reply->items[i].text);
    ++reply;
  }
  co_return values;
}

}  // namespace linnet::redis
