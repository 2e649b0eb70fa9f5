#include "safety/dns.hpp"

#include <ares.h>
#include <arpa/nameser.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <array>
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

/// ares_process would take an fd_set, which cannot hold a busy server's descriptors.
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

Records ask(const std::vector<std::string>& servers, const std::string& name) {
  std::optional<Records> answer;
  ares_options options{.timeout = 1500, .tries = 2};
  ares_channel opened = nullptr;
  int status = ares_init_options(&opened, &options, ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES);
  const Channel channel(opened, ares_destroy);
  if (status == ARES_SUCCESS && !servers.empty())
    status = ares_set_servers_ports_csv(opened, fmt::format("{}", fmt::join(servers, ",")).c_str());
  if (status != ARES_SUCCESS) return unavailable("DNS cannot be asked: {}.", ares_strerror(status));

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

}  // namespace linnet
