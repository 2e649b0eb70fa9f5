#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/system/clock.hpp"
#include "links/codes/code.hpp"
#include "links/model/ids.hpp"
#include "links/model/link_options.hpp"
#include "links/targets/target_url.hpp"

namespace linnet {

/// What somebody set a link to. The numbers are stored.
enum class LinkState : std::uint8_t {
  active = 0,
  disabled = 1,
  quarantined = 2,
  banned = 3,
  /// In a quarantine that a clean scan will lift.
  held = 4,
  /// In a quarantine for the threat service's verdict, which a clean one will lift.
  flagged = 5,
};

/// What a link is at some moment: its state, its dates and its tombstone taken together.
enum class LinkStatus : std::uint8_t {
  active,
  disabled,
  expired,
  quarantined,
  banned,
  deleted,
  scheduled,
  exhausted
};

std::string_view name_of(LinkStatus status);
std::optional<LinkStatus> parse_status(std::string_view name);

enum class RedirectType : std::uint16_t {
  moved_permanently = 301,
  found = 302,
  temporary_redirect = 307,
  permanent_redirect = 308,
};

std::optional<RedirectType> to_redirect_type(std::int64_t status);

/// All that decides whether a link redirects, but for its start.
struct Lifecycle {
  static constexpr Instant never = Instant::max();

  Instant expires_at = never;
  LinkState state = LinkState::active;
  /// A deleted link stays as a tombstone, which keeps its code and can be restored.
  bool is_deleted = false;
  /// Whether it has had its `max_clicks`.
  bool is_exhausted = false;

  [[nodiscard]] constexpr LinkStatus status_at(Instant now, Instant starts_at) const {
    if (is_deleted) return LinkStatus::deleted;
    if (state == LinkState::banned) return LinkStatus::banned;
    if (state == LinkState::disabled) return LinkStatus::disabled;
    if (now >= expires_at) return LinkStatus::expired;
    if (is_exhausted) return LinkStatus::exhausted;
    if (now < starts_at) return LinkStatus::scheduled;
    return state == LinkState::active ? LinkStatus::active : LinkStatus::quarantined;
  }

  /// Whatever its dates and its clicks say.
  [[nodiscard]] constexpr LinkStatus status_as_set() const {
    return Lifecycle{.state = state, .is_deleted = is_deleted}.status_at(Instant(), Instant());
  }

  bool operator==(const Lifecycle&) const = default;
};

/// A short link. Its id, domain and code never change. What its owner can set is listed in
/// links/fields/field_table.cpp.
struct Link {
  LinkId id{};
  DomainId domain{};
  WorkspaceId workspace{};
  CallerId creator{};
  Code code;
  TargetUrl target;
  RedirectType redirect_type = RedirectType::found;
  Lifecycle lifecycle;
  /// Empty if there is none.
  std::string title;
  /// For the team, and never shown to visitors. Empty if there are none.
  std::string notes;
  /// The caller's own key for it, which no other link of its workspace has. Empty if there is none.
  std::string external_id;
  /// More names for it on its domain. Each also has a row of its own, with `alias_of`.
  std::vector<std::string> aliases;
  std::vector<std::string> tags;
  /// A JSON object, or empty if there is none.
  std::string metadata;
  Instant created_at;
  Instant updated_at;
  /// Starts at 1, and the store raises it with each change.
  std::uint32_t version = 1;
  LinkOptions options;
  /// How many of `max_clicks` it has had.
  std::uint64_t clicks_spent = 0;
  /// Empty, unless this is no link but the row of an extra alias: then it is the code of its link's key. Such
  /// a row holds its name as a tombstone does, and passes for one. It leads to the link only while the link
  /// lists it.
  std::string alias_of;

  /// The fields that a later version stored and that this one does not know, as the record had them.
  std::string unknown_fields;

  [[nodiscard]] LinkKey key(LetterCase letter_case) const { return LinkKey::of(domain, code, letter_case); }
  /// Of a link that has `max_clicks`.
  [[nodiscard]] std::uint64_t clicks_left() const {
    return options.max_clicks - std::min(options.max_clicks, clicks_spent);
  }
  [[nodiscard]] LinkStatus status_at(Instant now) const {
    return lifecycle.status_at(now, options.starts_at);
  }
  /// Only its tombstone is left, which cannot be restored.
  [[nodiscard]] bool is_erased() const { return target.text().empty(); }
  [[nodiscard]] bool is_alias() const { return !alias_of.empty(); }
  [[nodiscard]] bool has_alias(const Link& row) const {
    return std::ranges::count(aliases, row.code.text()) > 0;
  }

  void set_clicks_spent(std::uint64_t count) {
    clicks_spent = options.max_clicks == 0 ? 0 : count;
    lifecycle.is_exhausted = options.max_clicks > 0 && count >= options.max_clicks;
  }

  /// Everywhere that it can send a visitor.
  [[nodiscard]] std::vector<std::string> destinations() const;
  [[nodiscard]] LinkRef ref() const { return {id, workspace, domain}; }
  bool operator==(const Link&) const = default;
};

/// For each link that was asked for, in order: the link, or nothing if there is none.
using Links = std::vector<std::optional<Link>>;

/// A link as a caller named it. The code may be any bytes.
struct LinkName {
  DomainId domain = default_domain;
  std::string code;

  static LinkName of(const Link& link) { return {link.domain, link.code.text()}; }
};

/// Says whether the block lists stop any of a link's destinations. It is null while there are no lists. Any
/// thread may call it.
using BlockTest = std::function<bool(const Link&)>;

/// The status that people are shown, and that lists filter by: a link that the block lists stop is banned.
LinkStatus shown_status(const Link& link, Instant now, const BlockTest& is_blocked);

}  // namespace linnet
