#pragma once

#include "clicks/enrich/countries.hpp"
#include "safety/checks/list_files.hpp"
#include "safety/safety_options.hpp"

namespace linnet {

/// The files that the safety checks read, opened.
struct SafetyFiles {
  static Result<SafetyFiles> open(const SafetyOptions& options, const Log& log);

  std::unique_ptr<ListFiles> lists;
  Countries networks;
};

}  // namespace linnet
