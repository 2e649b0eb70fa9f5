#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <new>

#include "resolve/destination.hpp"

namespace linnet {

/// A cached link, in one allocation with its texts, so that a hit touches few cache lines.
///
/// Any thread may call the const functions. The public fields belong to the cache's writer.
class CacheEntry {
 public:
  struct Free {
    void operator()(CacheEntry* entry) const { ::operator delete(entry); }
  };
  using Owner = std::unique_ptr<CacheEntry, Free>;

  static Owner make(const LinkKey& key, const Destination& destination, std::uint32_t version,
                    Instant refresh_at) {
    // The code is nearly always spelt as its key is, and is then kept once.
    const std::string_view code = destination.code == key.code ? std::string_view() : destination.code;
    const std::size_t bytes = sizeof(CacheEntry) + key.code.size() + code.size() + destination.target.size();
    Owner entry(new (::operator new(bytes)) CacheEntry(key, destination, code.size(), version, refresh_at));
    char* text = reinterpret_cast<char*>(entry.get() + 1);
    for (const std::string_view part :
         {std::string_view(key.code), code, std::string_view(destination.target)}) {
      text = std::ranges::copy(part, text).out;
    }
    return entry;
  }

  [[nodiscard]] DomainId domain() const { return domain_; }
  [[nodiscard]] std::string_view key() const { return {texts(), key_size_}; }
  [[nodiscard]] std::uint32_t version() const { return version_; }

  [[nodiscard]] DestinationView destination() const {
    const std::string_view code = code_size_ == 0 ? key() : std::string_view(texts() + key_size_, code_size_);
    return {id_,
            {expires_at_, state_, is_deleted_},
            redirect_type_,
            code,
            {texts() + key_size_ + code_size_, target_size_}};
  }

  /// With what the allocator adds.
  [[nodiscard]] std::size_t bytes() const {
    return sizeof(CacheEntry) + key_size_ + code_size_ + target_size_ + 16;
  }

  /// Stops writing at three hits, so that a viral link's entry stays shared among the cores.
  void note_hit() const {
    if (const std::uint8_t seen = hits.load(std::memory_order_relaxed); seen < 3) {
      hits.store(static_cast<std::uint8_t>(seen + 1), std::memory_order_relaxed);
    }
  }

  /// True for one caller once the entry is due to be read again, and then every few seconds until it is.
  [[nodiscard]] bool claim_refresh(Instant now) const {
    constexpr std::uint32_t retry_seconds = 5;
    std::uint32_t due = refresh_at_.load(std::memory_order_relaxed);
    return to_seconds(now) >= due &&
           refresh_at_.compare_exchange_strong(due, to_seconds(now) + retry_seconds);
  }

  CacheEntry* older = nullptr;
  CacheEntry* newer = nullptr;
  mutable std::atomic<std::uint8_t> hits{0};
  bool is_on_trial = true;

 private:
  CacheEntry(const LinkKey& key, const Destination& destination, std::size_t code_size, std::uint32_t version,
             Instant refresh_at)
      : state_(destination.lifecycle.state),
        is_deleted_(destination.lifecycle.is_deleted),
        domain_(key.domain),
        id_(destination.id),
        expires_at_(destination.lifecycle.expires_at),
        refresh_at_(to_seconds(refresh_at)),
        version_(version),
        redirect_type_(destination.redirect_type),
        key_size_(static_cast<std::uint16_t>(key.code.size())),
        code_size_(static_cast<std::uint16_t>(code_size)),
        target_size_(static_cast<std::uint16_t>(destination.target.size())) {}

  static std::uint32_t to_seconds(Instant time) {
    return static_cast<std::uint32_t>(time.time_since_epoch() / Seconds(1));
  }
  [[nodiscard]] const char* texts() const { return reinterpret_cast<const char*>(this + 1); }

  LinkState state_;
  bool is_deleted_;
  DomainId domain_;
  LinkId id_;
  Instant expires_at_;
  mutable std::atomic<std::uint32_t> refresh_at_;
  std::uint32_t version_;
  RedirectType redirect_type_;
  std::uint16_t key_size_;
  std::uint16_t code_size_;
  std::uint16_t target_size_;
};

}  // namespace linnet
