#include "app/machine.hpp"

#include <malloc.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "base/system/cores.hpp"
#include "base/system/file.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

/// The tightest quota of the process's control group and of those above it, in whole CPUs.
std::uint32_t cpu_quota() {
  std::uint32_t least = UINT32_MAX;
  const std::string groups = read_text_file("/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const std::string limit = read_text_file("/sys/fs/cgroup" / group / "cpu.max").value_or("");
      const auto [quota_text, period_text] = cut(trim(limit), ' ');
      const auto quota = parse_integer<std::uint32_t>(quota_text);
      const auto period = parse_integer<std::uint32_t>(period_text);
      if (quota && period && *period > 0) least = std::min(least, (*quota + *period - 1) / *period);
      if (group.empty()) break;
    }
  }
  return least;
}

sigset_t stop_signals() {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  // A closed terminal stops the server, unless nohup has said otherwise.
  if (struct sigaction now{}; sigaction(SIGHUP, nullptr, &now) == 0 && now.sa_handler != SIG_IGN)
    sigaddset(&signals, SIGHUP);
  return signals;
}

}  // namespace

std::uint32_t usable_cpus() {
  return std::max(1U, std::min(static_cast<std::uint32_t>(allowed_cores().size()), cpu_quota()));
}

std::string home_directory() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> texts{};
  getpwuid_r(getuid(), &entry, texts.data(), texts.size(), &found);
  return found != nullptr ? found->pw_dir : "";
}

std::string shipped_file(const std::string& name) {
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const auto installed = (folder / LINNET_DATA_FROM_BIN / name).lexically_normal();
  return file_exists(folder / name) || !file_exists(installed) ? folder / name : installed;
}

void prepare_for_serving() {
#ifdef __GLIBC__
  // Left alone, the allocator keeps tens of megabytes for each thread that once needed them.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  mallopt(M_TRIM_THRESHOLD, 4 << 20);  // NOLINT(concurrency-mt-unsafe)
  // Each coroutine's frame is a large block, for which the allocator would first sort out all its "fast
  // bins".
  mallopt(M_MXFAST, 0);  // NOLINT(concurrency-mt-unsafe)
#endif
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // The databases hold the code key and every target.
  umask(S_IRWXG | S_IRWXO);
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void wait_for_stop_signal() {
  const sigset_t signals = stop_signals();
  int received = 0;
  sigwait(&signals, &received);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace linnet
