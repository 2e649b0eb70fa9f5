// The stores whose SQL is the same in every database.

#pragma once

#include "accounts/store/account_store.hpp"
#include "backends/sql/clicks/totals.hpp"
#include "backends/sql/database.hpp"
#include "certificates/store/certificate_store.hpp"
#include "clicks/store/segment_store.hpp"
#include "links/store/link_store.hpp"
#include "safety/store/moderation_store.hpp"
#include "webhooks/store/delivery_queue.hpp"

namespace linnet::sql {

/// The stores that share the links' database, and so its transactions. It is open for as long as `links`
/// lives.
struct MainStores {
  std::unique_ptr<LinkStore> links;
  std::unique_ptr<AccountStore> accounts;
  std::unique_ptr<DeliveryQueue> deliveries;
  std::unique_ptr<ModerationStore> moderation;
  std::unique_ptr<CertificateStore> certificates;
};

/// For these four, the database must outlive the store.
std::unique_ptr<AccountStore> make_account_store(Database& database);
std::unique_ptr<CertificateStore> make_certificate_store(Database& database);
std::unique_ptr<DeliveryQueue> make_delivery_queue(Database& database);
std::unique_ptr<ModerationStore> make_moderation_store(Database& database);

std::unique_ptr<SegmentStore> make_click_store(std::unique_ptr<Database> database, Adding adding,
                                               const Log& log);

}  // namespace linnet::sql
