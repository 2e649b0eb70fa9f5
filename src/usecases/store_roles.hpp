// The stores that use cases hold. Their headers are for the use cases' own source files: the API cannot
// include them.
#pragma once

namespace linnet {

class AuditLog;
class ClickStore;
class DeliveryQueue;
class LinkLister;
class LinkReader;
class LinkUpkeep;
class ModerationStore;
class NameClaims;

}  // namespace linnet
