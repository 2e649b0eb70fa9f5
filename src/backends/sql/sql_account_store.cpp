#include "backends/sql/delivery_scrub.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "backends/sql/side_stores.hpp"

namespace linnet::sql {
namespace {

Result<StoredAccounts> read_all(Connection& connection) {
  StoredAccounts all;
  for (Query rows = connection.query(R"(
           SELECT accounts_version, next_record_id, kind, id, fields FROM store CROSS JOIN account_records)");
       rows.next();) {
    all.version = rows.read<std::uint64_t>();
    all.next_id = rows.read<RecordId>();
    all.records.push_back({rows.read<std::string>(), rows.read<RecordId>(), rows.read<std::string>()});
  }
  return all;
}

Result<bool> write_changes(Connection& connection, const StoredAccounts& changes,
                           const std::vector<AuditEntry>& entries) {
  if (!connection.single<int>(R"(
          UPDATE store SET accounts_version = ?1, next_record_id = ?2 WHERE accounts_version = ?1 - 1
          RETURNING 1)",
                              changes.version, changes.next_id)) {
    return false;
  }
  for (const auto& [kind, id, fields] : changes.records) {
    if (fields.empty()) {
      connection.execute("DELETE FROM account_records WHERE kind = ? AND id = ?", kind, id);
    } else {
      connection.execute(
          "INSERT INTO account_records VALUES (?1, ?2, ?3) ON CONFLICT (kind, id) DO UPDATE SET fields = ?3",
          kind, id, fields);
    }
  }
  for (const AuditEntry& entry : entries) {
    add_to_audit(connection, entry);
    if (entry.action == "webhook.created") {
      connection.execute("INSERT INTO webhook_marks SELECT ?, max(id) FROM audit", entry.record);
    } else if (entry.action == "webhook.deleted") {
      connection.execute("DELETE FROM webhook_marks WHERE webhook_id = ?", entry.record);
      connection.execute("DELETE FROM deliveries WHERE webhook_id = ?", entry.record);
    } else if (entry.action == "user.deleted" || entry.action == "workspace.deleted") {
      if (entry.action == "user.deleted") empty_deliveries_by(connection, CallerId{entry.record});
      connection.ask_for_empty_log();
    }
  }
  return true;
}

class SqlAccountStore final : public AccountStore {
 public:
  explicit SqlAccountStore(Database& database) : database_(database) {}

  Future<Result<StoredAccounts>> load() override { return database_.read(read_all); }

  Future<Result<std::uint64_t>> version() override {
    return database_.read([](Connection& connection) {
      return Result<std::uint64_t>(
          connection.single<std::uint64_t>("SELECT accounts_version FROM store").value_or(0));
    });
  }

  Future<Result<bool>> commit(StoredAccounts changes, std::vector<AuditEntry> entries) override {
    return database_.write(
        [changes = std::move(changes), entries = std::move(entries)](Connection& connection) {
          return write_changes(connection, changes, entries);
        });
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<AccountStore> make_account_store(Database& database) {
  return std::make_unique<SqlAccountStore>(database);
}

}  // namespace linnet::sql
