#pragma once

#include <string>
#include <vector>

#include "base/async/future.hpp"
#include "base/result.hpp"

namespace linnet {

struct CertificateRow {
  std::string name;
  /// Rises with each write to any row. Zero for a row that is not stored.
  std::uint64_t serial = 0;
  /// A CertificateRecord in its stored form.
  std::string record;
};

/// Keeps the certificates that the server got by ACME, for all its nodes. A row is never deleted, but only
/// emptied, so that those who follow the serials hear of it. Any thread may call.
class CertificateStore {
 public:
  struct Replaced {
    /// False if the stored row had another serial than the one that was given.
    bool is_done = false;
    /// As it is stored now.
    CertificateRow row;
  };

  virtual ~CertificateStore() = default;

  /// In the order of their serials.
  virtual Future<Result<std::vector<CertificateRow>>> written_after(std::uint64_t serial,
                                                                    std::size_t limit) = 0;
  /// Writes the row, unless somebody else has since it was read.
  virtual Future<Result<Replaced>> replace(CertificateRow row, Instant now) = 0;
};

}  // namespace linnet
