#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "base/json_writer.hpp"
#include "clicks/click_store.hpp"
#include "links/link_store.hpp"
#include "links/web_url.hpp"

namespace linnet::api {

/// Writes links as the API shows them, with their click totals.
class LinkJson {
 public:
  /// Fetches the totals of these links. Any other has none. If the click store is down, they are null.
  static Future<LinkJson> with_totals_of(std::vector<LinkId> links, ClickStore& clicks, const WebUrl& base,
                                         Instant now);

  void write(JsonWriter& out, const Link& link) const;
  /// As of when the create was first answered. Leaves the object open.
  JsonWriter& begin(JsonWriter& out, const Created& created) const {
    begin(out, created.link, created.link.updated_at);
    return out;
  }

 private:
  LinkJson(const WebUrl& base, Instant now)
      : prefix_(base.origin() + base.rest), host_(base.host.text()), now_(now) {}

  void begin(JsonWriter& out, const Link& link, Instant as_of) const;

  std::string prefix_;
  std::string host_;
  Instant now_;
  absl::flat_hash_map<LinkId, std::optional<ClickTotals>> totals_;
};

}  // namespace linnet::api
