#include "backends/sqlite/audit_table.hpp"
#include "backends/sqlite/side_stores.hpp"

namespace linnet::sqlite {
namespace {

Result<StoredAccounts> read_all(Connection& connection) {
  Query counters = connection.query("SELECT accounts_version, next_record_id FROM store");
  counters.next();
  StoredAccounts all{counters.read<std::uint64_t>(), counters.read<RecordId>()};
  for (Query rows = connection.query("SELECT kind, id, fields FROM account_records"); rows.next();)
    all.records.push_back({rows.read<std::string>(), rows.read<RecordId>(), rows.read<std::string>()});
  return all;
}

Result<bool> write_changes(Connection& connection, const StoredAccounts& changes,
                           const std::vector<AuditEntry>& entries) {
  connection.execute(
      "UPDATE store SET accounts_version = ?1, next_record_id = ?2 WHERE accounts_version = ?1 - 1",
      changes.version, changes.next_id);
  if (connection.changes() == 0) return false;
  for (const auto& [kind, id, fields] : changes.records) {
    if (fields.empty()) {
      connection.execute("DELETE FROM account_records WHERE kind = ? AND id = ?", kind, id);
    } else {
      connection.execute("REPLACE INTO account_records VALUES (?, ?, ?)", kind, id, fields);
    }
  }
  for (const AuditEntry& entry : entries) {
    add_to_audit(connection, entry);
    if (entry.action == "webhook.created") {
      connection.execute("INSERT INTO webhook_marks VALUES (?, ?)", entry.record, connection.last_row_id());
    } else if (entry.action == "webhook.deleted") {
      connection.execute("DELETE FROM webhook_marks WHERE webhook_id = ?", entry.record);
      connection.execute("DELETE FROM deliveries WHERE webhook_id = ?", entry.record);
    } else if (entry.action == "user.deleted" || entry.action == "workspace.deleted") {
      connection.execute(R"(
          UPDATE deliveries SET body = json_set(body, '$.data.actor.name', NULL)
          WHERE json_extract(body, '$.data.actor.id') = ?)",
                         entry.record);
      connection.ask_for_empty_log();
    }
  }
  return true;
}

class SqliteAccountStore final : public AccountStore {
 public:
  explicit SqliteAccountStore(Database& database) : database_(database) {}

  Future<Result<StoredAccounts>> load() override { return database_.scan(read_all); }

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
  return std::make_unique<SqliteAccountStore>(database);
}

}  // namespace linnet::sqlite
