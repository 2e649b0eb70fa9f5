#include "backends/sqlite/snapshots.hpp"

#include "backends/sql/code_scheme.hpp"
#include "base/file.hpp"
#include "links/counter_codes.hpp"

namespace linnet::sqlite {
namespace {

std::uint64_t counter_of(const std::string& path) try {
  if (!file_exists(path)) return 0;
  FileConnection connection(path);
  connection.leave_untouched();
  return connection.single<std::uint64_t>("SELECT next_id FROM store").value_or(0);
} catch (const Failure&) {
  return 0;
}

/// It is random, in case the same backup is restored twice.
std::uint64_t step_for(std::uint64_t codes, Milliseconds age) {
  const auto for_short_codes = std::min<std::uint64_t>(codes / 16, 1'000'000);
  const auto least = 1 + std::max(codes / 8192, for_short_codes);
  const auto at_one_each_millisecond = static_cast<std::uint64_t>(std::max<std::int64_t>(age.count(), 0));
  return least + (random_number() % least) + std::min(at_one_each_millisecond, codes / 16);
}

}  // namespace

Result<> take_snapshot(const std::string& original, const std::string& copy) try {
  FileConnection source(original);
  source.leave_untouched();
  FileConnection target(copy);
  target.run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  source.copy_into(target);
  return Done{};
} catch (const Failure& failure) {
  return unavailable("Cannot copy {}: {}.", original, failure.what());
}

Result<> check_snapshot(const std::string& path, const Schema& schema) try {
  if (Result<> known = check_file(path, schema); !known) return known;
  const auto verdict = FileConnection(path).single<std::string>("PRAGMA quick_check(1)");
  if (verdict != "ok") throw Failure(verdict.value_or(""));
  return Done{};
} catch (const Failure& failure) {
  return invalid("{} is damaged: {}.", path.substr(path.rfind('/') + 1), failure.what());
}

Result<std::uint64_t> start_epoch(const std::string& path, Milliseconds age, const std::string& later) try {
  FileConnection connection(path);
  connection.run_script("PRAGMA synchronous = FULL");
  const auto scheme = sql::read_scheme(connection);
  if (!scheme) return scheme.error();
  const std::uint64_t codes = CounterCodes(scheme->value_or(CodeScheme())).count();
  // Another store's counter may be anywhere, and must not use up this one's codes.
  const std::uint64_t seen = counter_of(later);
  connection.execute(R"(
      UPDATE store SET next_id = max(next_id + ?, ?), next_record_id = next_record_id + 100000 + abs(random() % 100000))",
                     step_for(codes, age), seen < codes ? seen : 0);
  connection.execute(
      "UPDATE sqlite_sequence SET seq = seq + 1000000000 + abs(random() % 1000000000) WHERE name = "
      "'deliveries'");
  return connection.single<std::uint64_t>("SELECT count(*) FROM links WHERE is_deleted = 0").value_or(0);
} catch (const Failure& failure) {
  return unavailable("Cannot prepare {}: {}.", path, failure.what());
}

}  // namespace linnet::sqlite
