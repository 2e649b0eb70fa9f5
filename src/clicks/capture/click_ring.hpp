#pragma once

// The ring buffer that takes visits from an HTTP thread to the click pipeline's thread.
//
// A record is a fixed Header and then the visit's texts. `written_` and `read_` count bytes from the start
// and never wrap, so their difference is the space in use. Only the producer stores `written_`, after it has
// copied a record in, and only the consumer stores `read_`, after it has used the records. Each stores with
// release and loads the other's count with acquire, so neither sees half a record or overwrites an unread
// one.

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

#include "base/observe/metrics.hpp"
#include "clicks/capture/visit.hpp"

namespace linnet {

/// Carries visits from one producing thread to one consuming thread, with no lock and no allocation.
class ClickRing {
 public:
  static constexpr std::size_t max_text_bytes = 512;

  /// `capacity` is a power of two. Memory is touched only as it is used.
  explicit ClickRing(std::size_t capacity)
      : capacity_(capacity), bytes_(std::make_unique_for_overwrite<char[]>(capacity + longest_record)) {}

  /// For the producer. Copies the visit in, with each text but the campaign cut to `max_text_bytes`. Returns
  /// false if the ring is full.
  [[nodiscard]] bool push(const Visit& visit) {
    Header header{visit.link, visit.at, visit.address, visit.looks_attended};
    const std::uint64_t start = written_.load(std::memory_order_relaxed);
    std::uint64_t end = start + sizeof header;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::size_t most = texts[i] == &Visit::campaign ? longest_campaign : max_text_bytes;
      header.sizes[i] = static_cast<std::uint16_t>(std::min((visit.*texts[i]).size(), most));
      end += header.sizes[i];
    }
    if (end - read_.load(std::memory_order_acquire) > capacity_) return false;

    std::memcpy(at(start), &header, sizeof header);
    char* next = at(start) + sizeof header;
    for (std::size_t i = 0; i < texts.size(); ++i) next += (visit.*texts[i]).copy(next, header.sizes[i]);
    written_.store(end, std::memory_order_release);
    return true;
  }

  /// For the producer. Whether the ring is over a sixteenth full, and so should be drained early.
  [[nodiscard]] bool is_filling_up() const {
    return written_.load(std::memory_order_relaxed) - read_.load(std::memory_order_relaxed) > capacity_ / 16;
  }

  /// For the consumer. Calls `use` with each waiting visit, whose texts are valid only during that call. Each
  /// visit's address goes to `expect` a little earlier, so that what `use` will need for it can be
  /// prefetched.
  template <class Use, class Expect>
  void drain(const Use& use, const Expect& expect) {
    const std::uint64_t end = written_.load(std::memory_order_acquire);
    std::array<Visit, 16> group;
    for (std::uint64_t next = read_.load(std::memory_order_relaxed); next < end;) {
      std::size_t count = 0;
      for (; count < group.size() && next < end; ++count) {
        next += read(next, group[count]);
        expect(group[count].address);
      }
      for (const Visit& visit : std::span(group).first(count)) use(visit);
    }
    read_.store(end, std::memory_order_release);
  }
  template <class Use>
  void drain(const Use& use) {
    drain(use, [](const IpAddress&) {});
  }

 private:
  static constexpr std::array texts{&Visit::user_agent,  &Visit::referrer, &Visit::source,
                                    &Visit::missed_code, &Visit::variant,  &Visit::campaign};

  struct Header {
    LinkRef link;
    Instant at;
    IpAddress address;
    bool looks_attended;
    std::array<std::uint16_t, texts.size()> sizes;
  };
  static constexpr std::size_t longest_record =
      sizeof(Header) + texts.size() * max_text_bytes + longest_campaign;

  /// Gives the record's size.
  std::size_t read(std::uint64_t position, Visit& visit) const {
    Header header{};
    std::memcpy(&header, at(position), sizeof header);
    visit.link = header.link;
    visit.at = header.at;
    visit.address = header.address;
    visit.looks_attended = header.looks_attended;
    std::size_t size = sizeof header;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      visit.*texts[i] = {at(position) + size, header.sizes[i]};
      size += header.sizes[i];
    }
    return size;
  }

  /// The address of a position. A record that starts near the end runs on into spare room past `capacity_`,
  /// so no record is ever in two pieces.
  [[nodiscard]] char* at(std::uint64_t position) const { return &bytes_[position & (capacity_ - 1)]; }

  std::size_t capacity_;
  std::unique_ptr<char[]> bytes_;
  alignas(cache_line) std::atomic<std::uint64_t> written_{0};
  alignas(cache_line) std::atomic<std::uint64_t> read_{0};
};

}  // namespace linnet
