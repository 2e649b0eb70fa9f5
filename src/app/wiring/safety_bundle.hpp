#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/safety_files.hpp"
#include "safety/checks/safety_checker.hpp"

namespace linnet {

/// What stands between callers and the links.
struct SafetyBundle {
  SafetyBundle(const Foundation& on, const SafetyFiles& files);

  Limiter limiter;
  Challenges challenges;
  Dns dns;
  StemSurvey stems;
  /// Null if there is no threat service.
  std::unique_ptr<ThreatChecker> threats;
  SafetyChecker checker;
};

}  // namespace linnet
