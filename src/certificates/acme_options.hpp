#pragma once

#include <string>

namespace linnet {

struct AcmeOptions {
  bool is_on = false;
  /// The authority's URL.
  std::string directory = "https://acme-v02.api.letsencrypt.org/directory";
  /// These two may be empty.
  std::string email;
  std::string ca_file;
};

}  // namespace linnet
