#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "accounts/directory.hpp"
#include "api/native/api_call.hpp"
#include "base/json/json_writer.hpp"

namespace linnet::api {

/// How links and domains are named to a caller. Both must outlive it.
struct Names {
  const Directory& directory;
  /// The default domain's. A custom domain has its scheme, and no port or path.
  const WebUrl& base;

  static Names of(const CallContext& call) { return {*call.directory, call.bases.front()}; }

  [[nodiscard]] const std::string& host(DomainId domain) const;
  [[nodiscard]] std::string short_url(const Link& link) const;
  /// The members that say which link is meant, for an object that is open.
  void write_link(JsonWriter& out, const Link& link) const;
};

/// A link's entity tag, with its quotes.
inline std::string etag_of(const Link& link) { return '"' + std::to_string(link.version) + '"'; }

/// Answers with one link, once it has come.
Answer show_link(Future<Result<Link>> coming, const UseCases& use, const ApiCall& call);

/// Writes links as the API shows them, with their click totals.
class LinkJson {
 public:
  /// Fetches the totals and scans of these links. Any other link is taken to be new. If the click store is
  /// down, the totals are null. The call must outlive the result.
  static Future<LinkJson> with_totals_of(std::vector<const Link*> links, const UseCases& use,
                                         const ApiCall& call);

  void write(JsonWriter& out, const Link& link) const;
  /// As of when the create was first answered. Leaves the object open.
  JsonWriter& begin(JsonWriter& out, const Created& created) const {
    begin(out, created.link, created.link.updated_at);
    return out;
  }

 private:
  LinkJson(const UseCases& use, const ApiCall& call)
      : call_(&call),
        is_blocked_(use.describe_links.block_test()),
        of_new_link_(use.describe_links.facts_of_new_link()) {}

  void begin(JsonWriter& out, const Link& link, Instant as_of) const;

  const ApiCall* call_;
  BlockTest is_blocked_;
  LinkFacts of_new_link_;
  absl::flat_hash_map<LinkId, LinkFacts> facts_;
};

}  // namespace linnet::api
