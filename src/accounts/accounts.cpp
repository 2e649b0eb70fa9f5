#include "accounts/accounts.hpp"

#include "accounts/revision.hpp"
#include "accounts/store/account_store.hpp"

namespace linnet {

Result<std::unique_ptr<Accounts>> Accounts::open(AccountStore& store) {
  auto accounts = std::make_unique<Accounts>(store);
  TRY_ASSIGN(const auto stored, store.load().wait());
  TRY(accounts->install(nullptr, stored));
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
    CO_TRY_ASSIGN(const bool committed, co_await store_.commit(revision.changes(), revision.entries()));
    if (committed) co_return install(before.get(), revision.changes());
    if (version_ != before->version()) continue;
    CO_TRY(co_await reload());
    if (version_ == before->version())
      co_return unavailable("The store has gone back in time. Try again shortly.");
  }
}

Future<Result<>> Accounts::reach_newest() {
  CO_TRY_ASSIGN(const std::uint64_t newest, co_await store_.version());
  co_return co_await reach(newest);
}

Future<Result<>> Accounts::reach(std::uint64_t version) {
  return version > version_ ? reload() : ready(Result<>());
}

Future<Result<>> Accounts::reload() {
  CO_TRY_ASSIGN(const auto stored, co_await store_.load());
  co_return install(nullptr, stored);
}

Result<> Accounts::install(const Directory* earlier, const StoredAccounts& changes) {
  TRY_ASSIGN(auto made, Directory::build(earlier, changes));
  const std::scoped_lock lock(mutex_);
  if (directory_ && directory_->version() >= changes.version) return Done{};
  directory_.swap(made);
  version_ = changes.version;
  return Done{};
}

}  // namespace linnet
