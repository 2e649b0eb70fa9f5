#include "backends/sql/side_stores.hpp"

namespace linnet::sql {
namespace {

CertificateRow read_certificate(Query& row) {
  return {row.read<std::string>(), row.read<std::uint64_t>(), row.read<std::string>()};
}

class SqlCertificateStore final : public CertificateStore {
 public:
  explicit SqlCertificateStore(Database& database) : database_(database) {}

  Future<Result<std::vector<CertificateRow>>> written_after(std::uint64_t serial,
                                                            std::size_t limit) override {
    return database_.read([=](Connection& connection) {
      Result<std::vector<CertificateRow>> found;
      Query rows = connection.query(
          "SELECT name, serial, record FROM certificates WHERE serial > ? ORDER BY serial LIMIT ?", serial,
          limit);
      while (rows.next()) found->push_back(read_certificate(rows));
      return found;
    });
  }

  Future<Result<Replaced>> replace(CertificateRow row, Instant now) override {
    return database_.write([row = std::move(row), now](Connection& connection) -> Result<Replaced> {
      CertificateRow stored{row.name};
      if (Query found =
              connection.query("SELECT name, serial, record FROM certificates WHERE name = ?", row.name);
          found.next())
        stored = read_certificate(found);
      if (stored.serial != row.serial) return Replaced{false, stored};
      // With the time in them, serials still rise after the database has been put back.
      const auto last = connection.single<std::int64_t>("SELECT max(serial) FROM certificates").value_or(0);
      const std::int64_t serial = std::max<std::int64_t>(last + 1, now.time_since_epoch().count());
      connection.execute(R"(
          INSERT INTO certificates (name, serial, record) VALUES (?, ?, ?)
          ON CONFLICT (name) DO UPDATE SET serial = excluded.serial, record = excluded.record)",
                         row.name, serial, row.record);
      return Replaced{true, {row.name, static_cast<std::uint64_t>(serial), row.record}};
    });
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<CertificateStore> make_certificate_store(Database& database) {
  return std::make_unique<SqlCertificateStore>(database);
}

}  // namespace linnet::sql
