#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace linnet {

/// Of a target in its stored form, without a final dot. Empty if it has none.
constexpr std::string_view host_of(std::string_view target) {
  const std::size_t colon = target.find(':');
  if (colon == std::string_view::npos || target.substr(colon + 1, 2) != "//") return {};
  const std::string_view host = target.substr(colon + 3);
  std::size_t end = 0;
  while (end < host.size() && host[end] != '/' && host[end] != '?' && host[end] != '#' &&
         (host[end] != ':' || host.front() == '['))
    ++end;
  while (end > 0 && host[end - 1] == '.') --end;
  return host.substr(0, end);
}

/// A stored target's path and query in the one spelling that Safe Browsing defines: with no needless escapes,
/// dot segments or double slashes.
std::string canonical_path(std::string_view target);

/// A host, which covers those below it, or a host and the start of a path. It takes any spelling of them, or
/// a whole URL.
Result<std::string> parse_pattern(std::string_view text);

/// Patterns that block or allow targets. Once it is filled, any thread may use it.
class HostLists {
 public:
  /// The longest host wins, then the longest path, and of equals the one that blocks.
  struct Match {
    std::size_t length = 0;
    bool blocks = false;

    auto operator<=>(const Match&) const = default;
    [[nodiscard]] bool allows() const { return length > 0 && !blocks; }
  };

  /// As `parse_pattern` gives it.
  void add(std::string_view pattern, bool blocks);

  [[nodiscard]] bool empty() const { return by_host_.empty(); }
  /// The same for the same patterns.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  /// Whether a pattern with a path is for this host or one above it.
  [[nodiscard]] bool looks_at_paths_of(std::string_view host) const;
  /// It allocates only where a pattern has a path.
  [[nodiscard]] Match match(std::string_view target) const;

 private:
  struct Entry {
    std::string path;
    bool blocks;
  };

  absl::flat_hash_map<std::string, std::vector<Entry>> by_host_;
  std::uint64_t digest_ = 0;
};

}  // namespace linnet
