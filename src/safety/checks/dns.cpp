#include "safety/checks/dns.hpp"
#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"

#include <ares.h>
#include <arpa/nameser.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <netdb.h>
#include <array>
#include <cstring>
#include <deque>
#include <optional>

namespace linnet {
namespace {

using Records = Result<std::vector<std::string>>;
using Channel = std::unique_ptr<ares_channeldata, decltype(&ares_destroy)>;

Records read_answer(int status, const unsigned char* bytes, int size) {
  ares_txt_ext* first = nullptr;
  if (status == ARES_SUCCESS) status = ares_parse_txt_reply_ext(bytes, size, &first);
  const std::unique_ptr<ares_txt_ext, decltype(&ares_free_data)> pieces(first, ares_free_data);
  std::vector<std::string> records;
  if (status == ARES_ENOTFOUND || status == ARES_ENODATA) return records;
  if (status != ARES_SUCCESS) return unavailable("DNS did not answer: {}.", ares_strerror(status));
  for (const ares_txt_ext* piece = first; piece != nullptr; piece = piece->next) {
    if (piece->record_start != 0 || records.empty()) records.emplace_back();
    records.back().append(piece->txt, piece->txt + piece->length);
  }
  return records;
}

/// Waits up to 100 ms for the channel's sockets, and processes them. It uses poll because ares_process takes
/// an fd_set, which cannot hold a busy server's descriptors.
void wait_once(ares_channel channel) {
  constexpr int step_milliseconds = 100;
  std::array<ares_socket_t, ARES_GETSOCK_MAXNUM> sockets{};
  const auto wanted = static_cast<unsigned>(ares_getsock(channel, sockets.data(), sockets.size()));
  std::vector<pollfd> polls;
  for (std::size_t i = 0; i < sockets.size(); ++i) {
    const int events =
        ((wanted >> i & 1) != 0 ? POLLIN : 0) | ((wanted >> (i + sockets.size()) & 1) != 0 ? POLLOUT : 0);
    if (events != 0) polls.push_back({sockets[i], static_cast<short>(events)});
  }
  poll(polls.data(), polls.size(), step_milliseconds);
  for (const pollfd& one : polls) {
    ares_process_fd(channel, (one.revents & ~POLLOUT) != 0 ? one.fd : ARES_SOCKET_BAD,
                    (one.revents & POLLOUT) != 0 ? one.fd : ARES_SOCKET_BAD);
  }
  ares_process_fd(channel, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
}

Result<Channel> open_channel(const std::vector<std::string>& servers, int milliseconds) {
  ares_options options{.timeout = milliseconds, .tries = 2};
  ares_channel opened = nullptr;
  int status = ares_init_options(&opened, &options, ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES);
  Channel channel(opened, ares_destroy);
  if (status == ARES_SUCCESS && !servers.empty())
    status = ares_set_servers_ports_csv(opened, fmt::format("{}", fmt::join(servers, ",")).c_str());
  if (status != ARES_SUCCESS) return unavailable("DNS cannot be asked: {}.", ares_strerror(status));
  return channel;
}

/// One host's questions for its IPv4 and its IPv6 addresses.
struct Question {
  int* in_flight;
  int answers = 0;
  std::vector<IpAddress> addresses;

  [[nodiscard]] bool is_private() const {
    return std::ranges::any_of(addresses,
                               [](const IpAddress& one) { return one.is_private() || one.is_unspecified(); });
  }

  template <int Family>
  void hear(int status, const unsigned char* bytes, int size) {
    --*in_flight;
    answers += status == ARES_SUCCESS || status == ARES_ENOTFOUND || status == ARES_ENODATA ? 1 : 0;
    hostent* host = nullptr;
    if (status != ARES_SUCCESS) return;
    if ((Family == AF_INET ? ares_parse_a_reply(bytes, size, &host, nullptr, nullptr)
                           : ares_parse_aaaa_reply(bytes, size, &host, nullptr, nullptr)) != ARES_SUCCESS)
      return;
    const std::unique_ptr<hostent, decltype(&ares_free_hostent)> owner(host, ares_free_hostent);
    for (char* const* entry = host->h_addr_list; *entry != nullptr; ++entry) {
      IpAddress address = IpAddress::from_v4(0);
      std::memcpy(&address.bytes.at(address.bytes.size() - host->h_length), *entry, host->h_length);
      addresses.push_back(address);
    }
  }

  template <int Family>
  void send(ares_channel channel, const std::string& host) {
    ++*in_flight;
    const ares_callback receive = [](void* self, int status, int /*timeouts*/, auto* bytes, int size) {
      static_cast<Question*>(self)->hear<Family>(status, bytes, size);
    };
    ares_query(channel, host.c_str(), ns_c_in, Family == AF_INET ? ns_t_a : ns_t_aaaa, receive, this);
  }
};

/// Returns a Question for each host, in order. Hosts that were not reached by the deadline have none.
std::deque<Question> ask_for_addresses(const std::vector<std::string>& servers,
                                       const std::vector<std::string>& hosts, SteadyTime deadline,
                                       int retry_milliseconds = 400) {
  // Resolvers drop what comes in a greater burst.
  constexpr int most_in_flight = 120;
  std::deque<Question> questions;
  int in_flight = 0;
  Result<Channel> channel = open_channel(servers, retry_milliseconds);
  while (channel && (in_flight > 0 || questions.size() < hosts.size()) &&
         std::chrono::steady_clock::now() < deadline) {
    while (in_flight < most_in_flight && questions.size() < hosts.size()) {
      const std::string& host = hosts[questions.size()];
      questions.emplace_back(&in_flight).send<AF_INET>(channel->get(), host);
      questions.back().send<AF_INET6>(channel->get(), host);
    }
    if (in_flight > 0) wait_once(channel->get());
  }
  if (channel) ares_cancel(channel->get());
  return questions;
}

Records ask(const std::vector<std::string>& servers, const std::string& name) {
  std::optional<Records> answer;
  TRY_ASSIGN(const Channel channel, open_channel(servers, 1500));
  ares_channel opened = channel.get();
  const ares_callback receive = [](void* place, int outcome, int /*timeouts*/, auto* bytes, int size) {
    *static_cast<std::optional<Records>*>(place) = read_answer(outcome, bytes, size);
  };
  ares_query(opened, name.c_str(), ns_c_in, ns_t_txt, receive, &answer);
  while (!answer) wait_once(opened);
  return std::move(*answer);
}

}  // namespace

Future<Result<std::vector<std::string>>> Dns::text_records(std::string name) {
  return run_on(thread_,
                [this, name = std::move(name), asked = std::chrono::steady_clock::now()]() -> Records {
                  if (std::chrono::steady_clock::now() - asked > std::chrono::seconds(5))
                    return unavailable("DNS is not keeping up.");
                  return ask(servers_, name);
                });
}

Result<std::vector<IpAddress>> Dns::addresses_of(const std::string& host) const {
  const std::deque<Question> questions =
      ask_for_addresses(servers_, {host}, std::chrono::steady_clock::now() + Seconds(4), 1500);
  if (questions.empty() || (questions.front().answers < 2 && questions.front().addresses.empty()))
    return unavailable("DNS did not answer for {}.", host);
  return questions.front().addresses;
}

Future<std::set<std::string>> Dns::private_hosts(std::set<std::string> hosts) {
  const SteadyTime now = std::chrono::steady_clock::now();
  std::vector<std::string> unknown;
  {
    const std::scoped_lock lock(mutex_);
    std::ranges::copy_if(hosts, std::back_inserter(unknown), [&](const std::string& host) {
      const auto known = known_.find(host);
      return known == known_.end() || known->second.until <= now;
    });
    // While the breaker is open, a look-up now and then is the probe, and nobody waits for it.
    if (breaker_.is_open() && !unknown.empty()) {
      if (now >= next_probe_)
        thread_.post([this, now, some = std::vector{unknown.front()}] { look_up(some, now + Seconds(1)); });
      if (now >= next_probe_) next_probe_ = now + Seconds(2);
      unknown.clear();
    }
  }
  if (!unknown.empty()) {
    const auto asking = run_on(thread_, [&] {
      look_up(unknown, now + Seconds(1));
      return Done{};
    });
    co_await asking;
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(hosts, [&](const std::string& host) {
    const auto known = known_.find(host);
    return known == known_.end() || !known->second.is_private;
  });
  co_return hosts;
}

void Dns::look_up(const std::vector<std::string>& hosts, SteadyTime deadline) {
  constexpr std::size_t most_known = 50'000;
  constexpr int most_silences = 3;
  const std::deque<Question> questions = ask_for_addresses(servers_, hosts, deadline);
  if (questions.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (known_.size() > most_known)
    absl::erase_if(
        known_, [&](const auto& entry) { return !entry.second.is_private || entry.second.until < deadline; });
  for (std::size_t i = 0; i < questions.size(); ++i)
    known_[hosts[i]] = {questions[i].is_private(), deadline + Seconds(questions[i].answers == 2 ? 60 : 5)};
  silences_ = std::ranges::any_of(questions, &Question::answers) ? 0 : silences_ + 1;
  if (silences_ >= most_silences) breaker_.trip("targets are not checked meanwhile");
  if (silences_ == 0 && breaker_.is_open()) breaker_.close();
}

}  // namespace linnet
