// Gets and renews the certificates of the server's hosts.
//
// Every node with ACME runs an Issuer, and there is no leader. A node claims a host by writing
// `ordering_until` into its record, which only one of them can do, since a write names the serial that it
// read. The same write counts the order against the limits, so neither a crash nor a restart leads to more
// orders than they allow. The challenge's answer is stored before the authority is told to ask for it, and so
// any node can give it.
//
// What costs the authority nothing, such as waiting for a host's DNS, is kept only in each node's memory.
#pragma once

#include <map>
#include <mutex>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "certificates/acme/client.hpp"
#include "certificates/certificate_book.hpp"
#include "certificates/host_probe.hpp"
#include "http/tls/certificates.hpp"

namespace linnet {

/// Whether the host is a name with a dot, and no IP address.
bool can_be_issued(const std::string& host);
/// Whether a certificate from the operator's files serves a host, and has enough life left that none need be
/// ordered.
bool is_served_from_files(const http::Certificates& files, const std::string& host, Instant now);

/// Gets and renews certificates.
class Issuer {
 public:
  /// All of it must outlive the issuer.
  struct Parts {
    CertificateBook& book;
    const Accounts& accounts;
    const HostProbe& probe;
    const http::Certificates& files;
    const Clock& clock;
    const Log& log;
  };
  /// Why this node is leaving a host alone.
  struct Wait {
    enum class For : std::uint8_t { dns, authority, limit };

    For cause = For::dns;
    Instant since = Instant::min();
    Instant until = Instant::min();
  };

  /// Without `has_peers`, an order that the store shows as under way is that of a process which has died.
  Issuer(const Parts& parts, const AcmeOptions& options, std::string user_agent, bool has_peers,
         Metrics& metrics);

  /// Does what is due for a few seconds, and says whether more is. It blocks, and is for one thread.
  bool step();

  /// Any thread may call these two.
  [[nodiscard]] Wait wait_of(const std::string& host) const;
  void end_wait(const std::string& host);

 private:
  struct Job {
    enum class Rank : std::uint8_t { base, renewal, first, www };

    std::string host;
    WorkspaceId workspace{};
    /// Whether the host is only the "www." of a domain.
    bool is_www = false;
    Rank rank = Rank::first;
    /// How many jobs of its workspace and rank come before it.
    std::size_t place = 0;
  };

  [[nodiscard]] std::vector<Job> all_jobs(const Directory& directory) const;
  /// The most urgent first, with workspaces taking turns. It also sets `next_pass_`.
  std::vector<Job> due_jobs(const Directory& directory, Instant now);
  /// When a new certificate is wanted, and when the limits and the back-off then allow it.
  [[nodiscard]] Instant needed_at(const CertificateRecord& record) const;
  [[nodiscard]] Instant order_due_at(const CertificateRecord& record) const;
  [[nodiscard]] Instant due_at(const std::string& host, Instant now) const;
  OrderBudget take_stock(const Directory& directory, Instant now);
  /// Empties the record of a host that is long gone, and drops an error that no longer matters.
  void tidy(const std::string& host, Instant now);

  void run(const Job& job, OrderBudget& budget);
  void ask_for_advice(const std::string& host, const CertificateRecord& record);
  /// False if the host has to wait for its DNS.
  bool may_order(const Job& job, const Pointing& pointing);
  Result<> sign_in();
  void order(const std::string& host, bool is_blind);
  /// Ends the host's order with an edit. It waits out an outage of the store, since the outcome cannot be had
  /// again.
  void finish(const std::string& host, const CertificateBook::Edit& edit);
  Result<> store(const std::string& host, Instant began, const acme::Client::Issued& issued);
  void note_failure(const std::string& host, const Error& error, bool is_blind);
  void note_outage(const std::string& host, const Error& error);
  void wait(const std::string& host, Wait::For cause, Instant until);

  Parts parts_;
  std::string directory_url_;
  bool has_peers_;
  acme::Client client_;
  Meter& issued_;
  Meter& failed_;
  Meter& failing_;

  /// What the last pass saw. Until one of them changes, nothing is due before `next_pass_`.
  std::shared_ptr<const Directory> directory_;
  std::uint64_t book_version_ = 0;
  std::atomic<bool> has_news_ = true;
  Instant next_pass_ = Instant::min();
  SteadyTime rested_at_;
  std::map<WorkspaceId, Instant> served_at_;

  /// While the authority is down, it is left alone until `outage_until_`.
  std::optional<Error> outage_;
  Instant outage_until_ = Instant::min();
  Milliseconds outage_pause_{};

  mutable std::mutex mutex_;
  std::map<std::string, Wait> waits_;
};

}  // namespace linnet
