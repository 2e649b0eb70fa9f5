#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "links/model/link.hpp"

namespace linnet {

/// What a caller wants a link to have, not yet checked. A field that is absent stays as it is, and one that
/// is empty (or zero, `Lifecycle::never` or `LinkOptions::always`) is cleared. Texts are UTF-8.
struct LinkDetails {
  std::optional<std::string> target;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> tags;
  std::optional<std::string> metadata;
  std::optional<Instant> expires_at;
  std::optional<RedirectType> redirect_type;
  std::optional<Instant> starts_at;
  std::optional<std::uint64_t> max_clicks;
  /// As it was typed, until LinkService puts its hash here.
  std::optional<std::string> password;
  std::optional<bool> forward_query;
  std::optional<bool> forward_path;
  std::optional<std::vector<Rule>> rules;
  std::optional<std::vector<Variant>> split;
};

/// LinkDetails that passed. Creates and edits both go through here, so they share every rule.
class CheckedDetails {
 public:
  static Result<CheckedDetails> check(LinkDetails details, const TargetPolicy& policy,
                                      std::span<const WebUrl> own_bases);

  /// Refuses what does not go with the rest of the link.
  Result<> apply_to(Link& link) const;

  /// Those that it sets.
  [[nodiscard]] std::vector<std::string> destinations() const;

 private:
  CheckedDetails(LinkDetails details, std::optional<TargetUrl> target)
      : details_(std::move(details)), target_(std::move(target)) {}

  LinkDetails details_;
  std::optional<TargetUrl> target_;
};

/// A tag as it is stored and looked for.
std::string normalise_tag(std::string_view tag);

}  // namespace linnet
