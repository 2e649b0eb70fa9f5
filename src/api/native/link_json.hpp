#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "base/json_writer.hpp"
#include "clicks/click_store.hpp"
#include "links/link_store.hpp"
#include "links/web_url.hpp"

namespace linnet::api {

/// The members that say which link is meant, for an object that is open.
void write_link_name(JsonWriter& out, const Link& link, const WebUrl& base);

/// Writes links as the API shows them, with their click totals.
class LinkJson {
 public:
  /// Fetches the totals of these links. Any other has none. If the click store is down, they are null.
  /// `base` must outlive the result.
  static Future<LinkJson> with_totals_of(std::vector<LinkId> links, ClickStore& clicks, const WebUrl& base,
                                         Instant now);

  void write(JsonWriter& out, const Link& link) const;
  /// As of when the create was first answered. Leaves the object open.
  JsonWriter& begin(JsonWriter& out, const Created& created) const {
    begin(out, created.link, created.link.updated_at);
    return out;
  }

 private:
  LinkJson(const WebUrl& base, Instant now) : base_(&base), now_(now) {}

  void begin(JsonWriter& out, const Link& link, Instant as_of) const;

  const WebUrl* base_;
  Instant now_;
  absl::flat_hash_map<LinkId, std::optional<ClickTotals>> totals_;
};

}  // namespace linnet::api
