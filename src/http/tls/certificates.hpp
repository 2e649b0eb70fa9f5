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

/// Keeps the TLS context in step with the certificates' files. Any thread may ask for it.
class Certificates {
 public:
  /// Fails if the one that is named cannot be used, or if there is none.
  static Result<std::unique_ptr<Certificates>> open(CertificateFiles files, const Log& log, Metrics& metrics);

  Certificates(CertificateFiles files, const Log& log, Metrics& metrics);

  [[nodiscard]] std::shared_ptr<const TlsContext> context() const;

 private:
  struct Entry {
    std::string key_file;
    /// Changes when either file does.
    std::string stamp;
    /// The last that could be loaded.
    std::optional<Certificate> certificate;
    /// Why the files cannot be loaded as they are now.
    std::optional<Error> fault;
    bool is_fault_told = false;
  };

  void refresh();
  /// Says whether the certificate has changed.
  bool refresh(const std::string& chain_file, Entry& entry);
  void publish();

  CertificateFiles files_;
  const Log& log_;
  Meter& expiry_;
  Meter& faults_;
  /// By the chain's file.
  std::map<std::string, Entry> entries_;
  SteadyTime published_at_;
  mutable std::mutex mutex_;
  std::shared_ptr<const TlsContext> context_;
  std::optional<Periodic> watcher_;
};

}  // namespace linnet::http
