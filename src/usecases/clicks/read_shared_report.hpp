#pragma once

#include "accounts/accounts.hpp"
#include "base/crypto/passwords.hpp"
#include "usecases/clicks/read_stats.hpp"

namespace linnet {

/// A shared report as its readers may see it.
struct OpenedReport {
  SharedReport share;
  std::string workspace_name;
  Report report;
  /// The link, if it is of one. It is for naming the report, and its target is not to be shown.
  std::optional<Link> link;
  /// Otherwise the most clicked of the links whose addresses are no secret.
  std::vector<Share<Link>> top;
};

/// Gives a shared report's figures to whoever has its token. They show nothing outside its scope, and nothing
/// that picks out a visitor or a hidden target.
class ReadSharedReport {
 public:
  /// A place, a search term or an advertisement with fewer visitors than this is not named.
  static constexpr std::size_t least_visitors = 10;

  ReadSharedReport(Accounts& accounts, Passwords& passwords, ReadStats& stats, FindLinks& links,
                   ClickStore& clicks, Metrics& metrics)
      : accounts_(accounts),
        passwords_(passwords),
        stats_(stats),
        links_(links),
        clicks_(clicks),
        lane_(metrics) {}

  /// The caller may be anybody. The period must be of whole days. The token and the password may be any
  /// bytes.
  Future<Result<OpenedReport>> open(const CallContext& call, std::string token, std::string password,
                                    Timeframe timeframe);

 private:
  /// Sets only the share and the workspace's name.
  Future<Result<OpenedReport>> admit(const CallContext& call, std::string token, std::string password);
  Future<Result<>> hide_rare_values(const CallContext& reader, StatsSubject subject, Report& report);

  Accounts& accounts_;
  Passwords& passwords_;
  ReadStats& stats_;
  FindLinks& links_;
  ClickStore& clicks_;
  /// Strangers can ask, so they take turns, and cannot take up all of the click store's readers.
  FairQueue lane_;
};

}  // namespace linnet
