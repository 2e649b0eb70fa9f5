#pragma once

#include <optional>
#include <vector>

#include "base/result.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// How far an edit of many links has come.
struct EditReport {
  static constexpr std::size_t most_errors = 100;
  static constexpr std::size_t most_shown = 20;

  struct Failure {
    std::string code;
    /// Absent where no link was found.
    std::optional<DomainId> domain;
    Error error;
  };
  struct Change {
    Link before;
    Link after;
  };

  bool is_dry_run = false;
  /// Links that were created after this are left out.
  Instant as_of;
  std::uint64_t matched = 0;
  std::uint64_t changed = 0;
  std::uint64_t failed = 0;
  std::vector<Failure> errors;
  std::vector<Change> sample;
  /// Absent while it runs. The links that were counted have changed even if it failed.
  std::optional<Result<>> outcome;

  void add_failure(Failure failure) {
    ++failed;
    if (errors.size() < most_errors) errors.push_back(std::move(failure));
  }
  void add_change(const Link& before, const Link& after) {
    ++changed;
    if (sample.size() < most_shown) sample.push_back({before, after});
  }
};

}  // namespace linnet
