#pragma once

#include "base/async/thread_pool.hpp"
#include "base/async/turns.hpp"
#include "doctor/doctor.hpp"
#include "usecases/accounts/manage_domains.hpp"

namespace linnet {

struct DomainStatus {
  HostStatus own;
  std::optional<HostStatus> www;
};

/// Tells a caller whether their domain can be reached, and an admin what is wrong with the server.
class CheckServer {
 public:
  CheckServer(ManageDomains& domains, HostStatuses& statuses, const Doctor& doctor)
      : domains_(domains), statuses_(statuses), doctor_(doctor) {}

  Future<Result<DomainStatus>> status_of(const CallContext& call, std::string host);
  /// The same from a new look at DNS. An order that has failed is tried again now, if the limits allow.
  Future<Result<DomainStatus>> check_again(const CallContext& call, std::string host);
  Future<Result<Findings>> run_doctor(const CallContext& call, Doctor::Call seen);

 private:
  static constexpr std::size_t thread_count = 4;

  /// Of a domain that the caller has, and that is served.
  Future<Result<std::string>> served_host(const CallContext& call, std::string host);
  /// For work that waits for other machines. Askers take turns.
  template <class T>
  Future<Result<T>> in_turn(std::uint64_t asker, std::function<Result<T>()> work);

  ManageDomains& domains_;
  HostStatuses& statuses_;
  const Doctor& doctor_;
  Turns turns_{thread_count, thread_count / 2};
  std::once_flag started_;
  /// Most servers are never asked, and need not pay for these.
  std::unique_ptr<ThreadPool> threads_;
};

}  // namespace linnet
