#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "accounts/accounts.hpp"
#include "base/async/single_flight.hpp"
#include "certificates/certificate_record.hpp"

namespace linnet {

class CertificateStore;
struct CertificateRow;

/// A node's copy of the CertificateStore, from which handshakes are served. Any thread may call.
class CertificateBook final : public http::IssuedCertificates {
 public:
  /// A record as it was at one time. Its certificate is parsed when it is first needed, so that a start does
  /// not wait for thousands.
  class Entry {
   public:
    Entry(std::uint64_t its_serial, CertificateRecord its_record)
        : serial(its_serial), record(std::move(its_record)) {}

    const std::uint64_t serial;
    const CertificateRecord record;

   private:
    friend CertificateBook;
    mutable std::once_flag parsed_;
    mutable std::optional<http::Certificate> certificate_;
  };

  /// Changes a record, or returns false to leave it. It is run again if another node's write came first.
  using Edit = std::function<bool(CertificateRecord&)>;

  /// The store and the accounts must outlive the book. It is empty until `catch_up`. Private keys are sealed
  /// under the first of `sealing_keys`, and any of them may open one.
  CertificateBook(CertificateStore& store, const Accounts& accounts, std::string base_host,
                  std::vector<std::string> sealing_keys)
      : store_(store),
        accounts_(accounts),
        base_host_(std::move(base_host)),
        sealing_keys_(std::move(sealing_keys)) {}

  /// Settles once the book has all that any node had written before this call. Those who ask meanwhile share
  /// the next read.
  Future<Result<>> catch_up() { return catching_up_.run(); }
  /// The same for a thread that blocks. It must not wait for `catch_up`, which may need that very thread to
  /// go on.
  Result<> catch_up_here();
  /// Rises with each change to the book.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Never null. A name that has no record gets an empty one.
  [[nodiscard]] std::shared_ptr<const Entry> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::pair<std::string, std::shared_ptr<const Entry>>> entries() const;
  /// Blocks. Says whether the edit was made and stored.
  Result<bool> change(const std::string& name, Instant now, const Edit& edit);

  [[nodiscard]] std::string seal_key(const std::string& key) const;
  /// Nothing if there is none, or if it was sealed under another encryption key.
  [[nodiscard]] std::optional<std::string> key_of(const CertificateRecord& record) const;

  [[nodiscard]] const std::string& base_host() const { return base_host_; }
  /// Whether the host is the base URL's, a custom domain that is served, or one of those with "www." in
  /// front.
  [[nodiscard]] bool is_ours(const std::string& host) const;
  /// Whether the host is ours only as the "www." of another.
  [[nodiscard]] bool is_only_www(const std::string& host) const;
  /// An abandoned host no longer points here, so nobody relies on its certificate.
  void set_abandoned(const std::string& host, bool is_abandoned);
  /// The hosts that are ours and not abandoned, and whose last attempt failed.
  [[nodiscard]] std::vector<std::string> failing_hosts() const;

  /// The answer to an authority's challenge. Empty if no order for that host has the token.
  Future<std::string> proof_for(std::string host, std::string token);

  [[nodiscard]] std::optional<http::Certificate> certificate_for(const std::string& host) const override;
  [[nodiscard]] std::vector<http::Validity> validities() const override;

 private:
  Future<Result<>> read_news();
  /// Installs a page of news, and says whether there may be another.
  bool take_page(const std::vector<CertificateRow>& rows);
  /// Unless the book has a later one. `replacing` is a serial that is known to be out of date, though it may
  /// be higher.
  void install(const CertificateRow& row, std::uint64_t replacing = 0);
  [[nodiscard]] bool is_relied_on(const std::string& host) const;

  CertificateStore& store_;
  const Accounts& accounts_;
  std::string base_host_;
  std::vector<std::string> sealing_keys_;
  mutable std::shared_mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const Entry>> entries_;
  std::set<std::string> abandoned_;
  std::atomic<std::uint64_t> read_up_to_ = 0;
  std::atomic<std::uint64_t> version_ = 0;
  SingleFlight<> catching_up_{[this] { return read_news(); }};
};

}  // namespace linnet
