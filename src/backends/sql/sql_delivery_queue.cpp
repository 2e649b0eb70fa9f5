#include "backends/sql/side_stores.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::sql {
namespace {

class SqlDeliveryQueue final : public DeliveryQueue {
 public:
  explicit SqlDeliveryQueue(Database& database) : database_(database) {}

  Future<Result<QueueState>> state(RecordId webhook) override {
    return database_.scan([webhook](Connection& connection) -> Result<QueueState> {
      QueueState state{
          connection.single<std::uint64_t>("SELECT audit_id FROM webhook_marks WHERE webhook_id = ?",
                                           webhook),
          connection.single<std::size_t>("SELECT count(*) FROM deliveries WHERE webhook_id = ?", webhook)
              .value_or(0)};
      Query row = connection.query(
          "SELECT id, attempts, due_at, last_error, body, nonce, audit_id FROM deliveries WHERE webhook_id = "
          "? "
          "ORDER BY id LIMIT 1",
          webhook);
      if (row.next()) {
        state.first = {row.read<std::uint64_t>(), row.read<int>(),         row.read<Instant>(),
                       row.read<std::string>(),   row.read<std::string>(), row.read<std::uint64_t>(),
                       row.read<std::uint64_t>()};
      }
      return state;
    });
  }

  Future<Result<>> add(RecordId webhook, std::vector<Delivery> deliveries, std::uint64_t mark) override {
    return database_.write([webhook, deliveries = std::move(deliveries),
                            mark](Connection& connection) -> Result<> {
      const auto stored = connection.single<std::uint64_t>(
          "SELECT audit_id FROM webhook_marks WHERE webhook_id = ?", webhook);
      if (!stored || (mark > 0 && mark <= *stored)) return Done{};
      if (mark > 0)
        connection.execute("UPDATE webhook_marks SET audit_id = ? WHERE webhook_id = ?", mark, webhook);
      for (const Delivery& delivery : deliveries)
        connection.execute("INSERT INTO deliveries (webhook_id, body, nonce, audit_id) VALUES (?, ?, ?, ?)",
                           webhook, delivery.body, random_number() >> 16, delivery.audit_id);
      return Done{};
    });
  }

  Future<Result<>> postpone(Delivery delivery) override {
    return database_.write([delivery = std::move(delivery)](Connection& connection) {
      connection.execute("UPDATE deliveries SET attempts = ?, due_at = ?, last_error = ? WHERE id = ?",
                         delivery.attempts, delivery.due_at, delivery.last_error, delivery.id);
      return Result<>();
    });
  }

  Future<Result<>> remove(std::uint64_t delivery) override {
    return database_.write([delivery](Connection& connection) {
      connection.execute("DELETE FROM deliveries WHERE id = ?", delivery);
      return Result<>();
    });
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<DeliveryQueue> make_delivery_queue(Database& database) {
  return std::make_unique<SqlDeliveryQueue>(database);
}

}  // namespace linnet::sql
