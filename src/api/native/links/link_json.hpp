#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "accounts/directory.hpp"
#include "api/native/api_call.hpp"
#include "base/json/json_writer.hpp"
#include "clicks/store/click_store.hpp"
#include "links/store/link_store.hpp"

namespace linnet::api {

/// How links, domains and workspaces are named to a caller. Both must outlive it.
struct Names {
  const Directory& directory;
  /// The default domain's. A custom domain has its scheme, and no port or path.
  const WebUrl& base;

  static Names of(const ApiCall& call) { return {*call.directory, call.bases.front()}; }

  [[nodiscard]] const std::string& host(DomainId domain) const;
  [[nodiscard]] std::string short_url(const Link& link) const;
  /// Empty if it was erased.
  [[nodiscard]] std::string_view workspace(WorkspaceId id) const;

  /// The members that say which link is meant, for an object that is open.
  void write_link(JsonWriter& out, const Link& link) const;
};

/// Writes links as the API shows them, with their click totals.
class LinkJson {
 public:
  /// Fetches the totals and scans of these links. Any other has none. If the click store is down, they are
  /// null. The call must outlive the result.
  static Future<LinkJson> with_totals_of(std::vector<const Link*> links, ClickStore& clicks,
                                         const ApiCall& call);

  void write(JsonWriter& out, const Link& link) const;
  /// As of when the create was first answered. Leaves the object open.
  JsonWriter& begin(JsonWriter& out, const Created& created) const {
    begin(out, created.link, created.link.updated_at);
    return out;
  }

 private:
  explicit LinkJson(const ApiCall& call) : call_(&call) {}

  void begin(JsonWriter& out, const Link& link, Instant as_of) const;

  const ApiCall* call_;
  absl::flat_hash_map<LinkId, std::optional<ClickTotals>> totals_;
  absl::flat_hash_map<LinkId, std::string_view> scan_statuses_;
};

}  // namespace linnet::api
