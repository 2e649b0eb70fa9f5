#pragma once

// The stores that share the link store's file, and so its transactions. The database must outlive them.

#include "accounts/account_store.hpp"
#include "backends/sqlite/database.hpp"
#include "webhooks/delivery_queue.hpp"

namespace linnet::sqlite {

std::unique_ptr<AccountStore> make_account_store(Database& database);
std::unique_ptr<DeliveryQueue> make_delivery_queue(Database& database);

}  // namespace linnet::sqlite
