#pragma once

#include <cstdint>

namespace linnet {

/// Drawn from the store's counter, so ids are dense and never reused.
enum class LinkId : std::uint64_t {};
enum class DomainId : std::uint32_t {};
enum class WorkspaceId : std::uint32_t {};
enum class CallerId : std::uint64_t {};

/// The domain of the base URL, whatever that is today.
inline constexpr DomainId default_domain{1};
inline constexpr WorkspaceId first_workspace{1};

/// A link and where it belongs. Only a move changes any of it, which is the workspace.
struct LinkRef {
  LinkId id{};
  WorkspaceId workspace{};
  DomainId domain{};

  bool operator==(const LinkRef&) const = default;
};

}  // namespace linnet
