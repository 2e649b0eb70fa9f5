#include "backends/sqlite/snapshots.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "backends/sql/links/code_scheme.hpp"
#include "backends/sqlite/salvage/raw_copy.hpp"
#include "links/codes/counter_codes.hpp"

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

std::uint64_t step_for(const CounterCodes& codes, Milliseconds age) {
  const auto at_one_each_millisecond = static_cast<std::uint64_t>(std::max<std::int64_t>(age.count(), 0));
  return codes.rollback_step() + std::min(at_one_each_millisecond, codes.count() / 16);
}

}  // namespace

ScratchDatabase::ScratchDatabase(const std::string& folder) {
  std::string path = folder + "/.linnet-XXXXXX";
  file_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (!file_) throw Failure(fmt::format("no file can be made in {} ({})", folder, last_system_error()));
  // SQLite opens a file only by its name, and needs none after that unless it keeps a journal.
  const std::unique_ptr<const char, int (*)(const char*)> name(path.c_str(), unlink);
  connection_ = std::make_unique<FileConnection>(path);
  connection_->run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
}

Descriptor ScratchDatabase::finish() && {
  connection_.reset();
  return std::move(file_);
}

Result<Descriptor> take_snapshot(const std::string& original, const std::string& folder,
                                 OnDamage on_damage) try {
  try {
    FileConnection source(original);
    source.leave_untouched();
    ScratchDatabase copy(folder);
    source.copy_into(copy.connection());
    return std::move(copy).finish();
  } catch (const Failure& failure) {
    if (failure.kind != Failure::Kind::damaged_file || on_damage == OnDamage::fail) throw;
  }
  Descriptor copy = ScratchDatabase(folder).finish();
  if (!copy_raw(original, copy)) throw Failure(last_system_error());
  return copy;
} catch (const Failure& failure) {
  return unavailable("Cannot copy {}: {}.", original, failure.what());
}

Result<std::optional<std::string>> find_damage(const std::string& path, const Schema& schema) try {
  FileConnection connection(path);
  connection.leave_untouched();
  if (auto verdict = connection.single<std::string>("PRAGMA quick_check(1)"); verdict != "ok") return verdict;
  TRY(check_file(path, schema));
  return std::nullopt;
} catch (const Failure& failure) {
  if (failure.kind == Failure::Kind::damaged_file) return std::string(failure.what());
  return unavailable("Cannot read {}: {}.", path, failure.what());
}

Result<std::uint64_t> start_epoch(const std::string& path, Milliseconds age, const std::string& later) try {
  FileConnection connection(path);
  connection.run_script("PRAGMA synchronous = FULL");
  TRY_ASSIGN(const auto scheme, sql::read_scheme(connection));
  connection.execute(R"(
      UPDATE store SET next_id = max(next_id + ?, ?), next_record_id = next_record_id + 100000 + abs(random() % 100000))",
                     step_for(CounterCodes(scheme.value_or(CodeScheme())), age), counter_of(later));
  return connection.single<std::uint64_t>("SELECT count(*) FROM links WHERE is_deleted = 0").value_or(0);
} catch (const Failure& failure) {
  return unavailable("Cannot prepare {}: {}.", path, failure.what());
}

}  // namespace linnet::sqlite
