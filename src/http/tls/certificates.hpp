#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "base/async/periodic.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "http/server_options.hpp"
#include "http/tls/tls_context.hpp"

namespace linnet::http {

/// Loads the TLS certificates, and loads them again when their files change, on a thread of its own. Any
/// thread may call `context`.
class Certificates {
 public:
  /// Fails if the certificate in `files.chain` cannot be used, or if no certificate can and `issued` is null.
  static Result<std::unique_ptr<Certificates>> open(
      CertificateFiles files, const Log& log, Metrics& metrics,
      std::shared_ptr<const IssuedCertificates> issued = nullptr);

  Certificates(CertificateFiles files, const Log& log, Metrics& metrics);

  [[nodiscard]] std::shared_ptr<const TlsContext> context() const;

 private:
  struct Entry {
    std::string key_file;
    /// The inodes, sizes and times of the chain's file and the key's, by which a change is noticed.
    std::string stamp;
    /// The last certificate that could be loaded. It stays in use while the files are faulty.
    std::optional<Certificate> certificate;
    /// Why the files cannot be loaded as they are now.
    std::optional<Error> fault;
    bool is_fault_told = false;
  };

  void refresh();
  /// Says whether the certificate has changed.
  bool refresh(const std::string& chain_file, Entry& entry);
  void publish();
  void measure();

  CertificateFiles files_;
  const Log& log_;
  Meter& expiry_;
  Meter& life_left_;
  Meter& faults_;
  std::shared_ptr<const IssuedCertificates> issued_;
  /// Keyed by the path of the chain's file.
  std::map<std::string, Entry> entries_;
  SteadyTime published_at_;
  mutable std::mutex mutex_;
  std::shared_ptr<const TlsContext> context_;
  std::optional<Periodic> watcher_;
};

}  // namespace linnet::http
