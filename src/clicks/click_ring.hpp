#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "base/clock.hpp"
#include "base/metrics.hpp"
#include "links/ids.hpp"

namespace linnet {

/// A redirect that was served, as the HTTP thread saw it.
struct Visit {
  LinkId link{};
  Instant at;
  std::string_view user_agent;
};

/// Carries visits from one producing thread to one consuming thread, with no lock and no allocation.
class ClickRing {
 public:
  static constexpr std::size_t max_text_bytes = 512;

  /// `capacity` is a power of two. Memory is touched only as it is used.
  explicit ClickRing(std::size_t capacity)
      : capacity_(capacity), bytes_(std::make_unique_for_overwrite<char[]>(capacity + longest_record)) {}

  /// For the producer. False if the ring is full.
  [[nodiscard]] bool push(const Visit& visit) {
    const std::string_view agent = visit.user_agent.substr(0, max_text_bytes);
    const Header header{visit.link, visit.at, agent.size()};
    const std::uint64_t start = written_.load(std::memory_order_relaxed);
    const std::uint64_t end = start + sizeof header + agent.size();
    if (end - read_.load(std::memory_order_acquire) > capacity_) return false;
    std::memcpy(at(start), &header, sizeof header);
    agent.copy(at(start) + sizeof header, agent.size());
    written_.store(end, std::memory_order_release);
    return true;
  }

  /// For the producer.
  [[nodiscard]] bool is_filling_up() const {
    return written_.load(std::memory_order_relaxed) - read_.load(std::memory_order_relaxed) > capacity_ / 16;
  }

  /// For the consumer. A visit's views end with the call to `use`.
  template <class Use>
  void drain(const Use& use) {
    const std::uint64_t end = written_.load(std::memory_order_acquire);
    for (std::uint64_t next = read_.load(std::memory_order_relaxed); next < end;) {
      Header header{};
      std::memcpy(&header, at(next), sizeof header);
      use(Visit{header.link, header.at, {at(next) + sizeof header, header.agent_size}});
      next += sizeof header + header.agent_size;
    }
    read_.store(end, std::memory_order_release);
  }

 private:
  struct Header {
    LinkId link;
    Instant at;
    std::size_t agent_size;
  };
  static constexpr std::size_t longest_record = sizeof(Header) + max_text_bytes;

  /// A record that starts near the end runs on into spare room, so none is ever in two pieces.
  [[nodiscard]] char* at(std::uint64_t position) const { return &bytes_[position & (capacity_ - 1)]; }

  std::size_t capacity_;
  std::unique_ptr<char[]> bytes_;
  alignas(cache_line) std::atomic<std::uint64_t> written_{0};
  alignas(cache_line) std::atomic<std::uint64_t> read_{0};
};

}  // namespace linnet
