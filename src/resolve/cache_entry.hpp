#pragma once

// The form in which the LinkCache holds a link.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <new>
#include <span>

#include "resolve/destination.hpp"

namespace linnet {

/// A link on its way into the cache, which copies the texts. `key` is the code of the link's LinkKey.
struct CacheItem {
  DomainId domain{};
  std::string_view key;
  DestinationView destination;
  std::uint32_t version = 0;
  Instant refresh_at;
};

/// A cached link, with its texts right behind it, so that a hit touches few cache lines. Only its count of
/// hits and its time of refresh ever change, and any thread may use it.
class CacheEntry {
 public:
  static std::size_t bytes_for(const CacheItem& item) {
    return padded(item.key.size() + own_code(item).size() + item.destination.target.size() +
                  item.destination.options.size());
  }

  /// Builds an entry in `room`, which must be aligned for a CacheEntry and have `bytes_for(item)` bytes.
  static const CacheEntry& write(std::span<char> room, const CacheItem& item) {
    auto text = room.begin() + sizeof(CacheEntry);
    for (const std::string_view part :
         {item.key, own_code(item), item.destination.target, item.destination.options}) {
      text = std::copy_n(part.begin(), part.size(), text);
    }
    return *new (room.data()) CacheEntry(item);
  }

  [[nodiscard]] std::size_t bytes() const {
    return padded(std::size_t{key_size_} + code_size_ + target_size_ + options_size_);
  }
  [[nodiscard]] DomainId domain() const { return domain_; }
  [[nodiscard]] std::string_view key() const { return {texts(), key_size_}; }
  [[nodiscard]] std::uint32_t version() const { return version_; }

  [[nodiscard]] DestinationView destination() const {
    const std::string_view code = code_size_ == 0 ? key() : std::string_view(texts() + key_size_, code_size_);
    return {{id_, workspace_, domain_},
            {expires_at_, state_, is_deleted_, is_exhausted_},
            redirect_type_,
            code,
            {texts() + key_size_ + code_size_, target_size_},
            {texts() + key_size_ + code_size_ + target_size_, options_size_},
            is_alias_};
  }

  [[nodiscard]] CacheItem item() const {
    return {domain_, key(), destination(), version_, Instant(Seconds(refresh_at_))};
  }

  [[nodiscard]] int hits() const { return hits_.load(std::memory_order_relaxed); }
  void set_hits(int hits) const { hits_.store(static_cast<std::uint8_t>(hits), std::memory_order_relaxed); }

  /// Counts a hit for eviction. The count stops at three, so that cores do not fight over a viral link's
  /// cache line.
  void note_hit() const {
    if (const int seen = hits(); seen < 3) set_hits(seen + 1);
  }

  /// Whether the caller should start a refresh. True for one caller once the entry is due, and then for one
  /// every five seconds until a refresh succeeds.
  [[nodiscard]] bool claim_refresh(Instant now) const {
    constexpr std::uint32_t retry_seconds = 5;
    std::uint32_t due = refresh_at_.load(std::memory_order_relaxed);
    return to_seconds(now) >= due &&
           refresh_at_.compare_exchange_strong(due, to_seconds(now) + retry_seconds);
  }
  void refresh_at(Instant time) const { refresh_at_ = to_seconds(time); }

 private:
  explicit CacheEntry(const CacheItem& item)
      : id_(item.destination.link.id),
        expires_at_(item.destination.lifecycle.expires_at),
        workspace_(item.destination.link.workspace),
        domain_(item.domain),
        refresh_at_(to_seconds(item.refresh_at)),
        version_(item.version),
        redirect_type_(item.destination.redirect_type),
        key_size_(static_cast<std::uint16_t>(item.key.size())),
        code_size_(static_cast<std::uint16_t>(own_code(item).size())),
        target_size_(static_cast<std::uint16_t>(item.destination.target.size())),
        options_size_(static_cast<std::uint16_t>(item.destination.options.size())),
        state_(item.destination.lifecycle.state),
        is_deleted_(item.destination.lifecycle.is_deleted),
        is_exhausted_(item.destination.lifecycle.is_exhausted),
        is_alias_(item.destination.is_alias) {}

  /// The code as it is stored: empty if it equals the key, as it nearly always does.
  static std::string_view own_code(const CacheItem& item) {
    return item.destination.code == item.key ? "" : item.destination.code;
  }
  static std::size_t padded(std::size_t text_bytes) {
    return sizeof(CacheEntry) +
           (text_bytes + alignof(CacheEntry) - 1) / alignof(CacheEntry) * alignof(CacheEntry);
  }
  static std::uint32_t to_seconds(Instant time) {
    return static_cast<std::uint32_t>(time.time_since_epoch() / Seconds(1));
  }
  [[nodiscard]] const char* texts() const { return reinterpret_cast<const char*>(this + 1); }

  LinkId id_;
  Instant expires_at_;
  WorkspaceId workspace_;
  DomainId domain_;
  mutable std::atomic<std::uint32_t> refresh_at_;
  std::uint32_t version_;
  RedirectType redirect_type_;
  std::uint16_t key_size_;
  std::uint16_t code_size_;
  std::uint16_t target_size_;
  std::uint16_t options_size_;
  LinkState state_;
  bool is_deleted_;
  bool is_exhausted_;
  bool is_alias_;
  mutable std::atomic<std::uint8_t> hits_{0};
};

}  // namespace linnet
