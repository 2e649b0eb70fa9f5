#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "accounts/directory.hpp"
#include "base/async/single_flight.hpp"
#include "links/model/audit.hpp"

namespace linnet {

class AccountStore;

class Revision;

/// Has the newest Directory, and makes the next. Any thread may call.
class Accounts {
 public:
  /// One thread's way to the newest directory, which takes no lock unless there is a newer one.
  class Reader {
   public:
    explicit Reader(const Accounts& accounts) : accounts_(&accounts), directory_(accounts.directory()) {}

    const std::shared_ptr<const Directory>& directory() {
      if (accounts_->version_.load(std::memory_order_acquire) != directory_->version())
        directory_ = accounts_->directory();
      return directory_;
    }

   private:
    const Accounts* accounts_;
    std::shared_ptr<const Directory> directory_;
  };

  /// Blocks while it reads the store.
  static Result<std::unique_ptr<Accounts>> open(AccountStore& store);
  explicit Accounts(AccountStore& store) : store_(store) {}

  [[nodiscard]] std::shared_ptr<const Directory> directory() const;

  /// Settles once the directory has every change that any node had made before this call. Those who ask
  /// meanwhile share the next read.
  Future<Result<>> catch_up() { return catching_up_.run(); }
  /// Settles once the directory is of this version, or a later one.
  Future<Result<>> reach(std::uint64_t version);

  /// `work` runs again if another change comes first. Every request that starts after the answer sees the
  /// change.
  Future<Result<>> revise(Caller caller, Instant now, std::function<Result<>(Revision&)> work);

 private:
  Future<Result<>> reload();
  Future<Result<>> reach_newest();

  Result<> install(const Directory* earlier, const StoredAccounts& changes);

  AccountStore& store_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Directory> directory_;
  std::atomic<std::uint64_t> version_ = 0;
  SingleFlight<> catching_up_{[this] { return reach_newest(); }};
};

}  // namespace linnet
