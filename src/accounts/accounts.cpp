#include "accounts/accounts.hpp"

#include "accounts/revision.hpp"

namespace linnet {

Result<std::unique_ptr<Accounts>> Accounts::open(AccountStore& store) {
  auto accounts = std::make_unique<Accounts>(store);
  const auto stored = store.load().wait();
  if (!stored) return stored.error();
  if (const Result<> installed = accounts->install(nullptr, *stored); !installed) return installed.error();
  return accounts;
}

std::shared_ptr<const Directory> Accounts::directory() const {
  const std::scoped_lock lock(mutex_);
  return directory_;
}

Future<Result<>> Accounts::revise(Caller caller, Instant now, std::function<Result<>(Revision&)> work) {
  while (true) {
    const std::shared_ptr<const Directory> before = directory();
    Revision revision(*before, caller, now);
    if (const Result<> done = work(revision); !done || revision.empty()) co_return done;
    const Result<bool> committed = co_await store_.commit(revision.changes(), revision.entries());
    if (!committed) co_return committed.error();
    if (*committed) co_return install(before.get(), revision.changes());
    if (version_ != before->version()) continue;
    const Result<> reloaded = co_await reload();
    if (!reloaded) co_return reloaded;
    if (version_ == before->version())
      co_return unavailable("The store has gone back in time. Try again shortly.");
  }
}

Future<Result<>> Accounts::reach_newest() {
  const Result<std::uint64_t> newest = co_await store_.version();
  if (!newest) co_return newest.error();
  co_return co_await reach(*newest);
}

Future<Result<>> Accounts::reach(std::uint64_t version) {
  return version > version_ ? reload() : ready(Result<>());
}

Future<Result<>> Accounts::reload() {
  const auto stored = co_await store_.load();
  if (!stored) co_return stored.error();
  co_return install(nullptr, *stored);
}

Result<> Accounts::install(const Directory* earlier, const StoredAccounts& changes) {
  auto made = Directory::build(earlier, changes);
  if (!made) return made.error();
  const std::scoped_lock lock(mutex_);
  if (directory_ && directory_->version() >= changes.version) return Done{};
  directory_.swap(*made);
  version_ = changes.version;
  return Done{};
}

}  // namespace linnet
