#pragma once

#include "links/store/audit_log.hpp"
#include "links/store/change_feed.hpp"
#include "links/store/link_catalog.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/link_upkeep.hpp"
#include "links/store/link_writer.hpp"
#include "links/store/name_claims.hpp"

namespace linnet {

/// Every role, as a back end offers them. Only back ends and the wiring name this. Other code names the role
/// that it needs.
class LinkStore : public LinkReader,
                  public LinkWriter,
                  public LinkCatalog,
                  public NameClaims,
                  public ChangeFeed,
                  public AuditLog,
                  public LinkUpkeep {
 public:
  [[nodiscard]] const CodeScheme& code_scheme() const override = 0;
};

}  // namespace linnet
