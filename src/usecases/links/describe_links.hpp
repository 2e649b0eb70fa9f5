#pragma once

#include "base/async/future.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/list_links.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct LinkFacts {
  /// Nothing while the click store is down.
  std::optional<ClickTotals> totals;
  std::string_view scan_status;
};

/// Adds what other stores know to links that a use case has given the caller.
class DescribeLinks {
 public:
  DescribeLinks(ClickStore& clicks, SafetyChecker& safety) : clicks_(clicks), safety_(safety) {}

  /// Answers each link in order. The links must outlive the answer.
  Future<std::vector<LinkFacts>> facts_of(std::vector<const Link*> links);
  /// Of a link that has just been made, which no store need be asked about.
  [[nodiscard]] LinkFacts facts_of_new_link() const { return {ClickTotals(), safety_.first_scan_status()}; }
  /// Fails if the click store is down.
  Future<Result<Tallied>> tally(Link link);
  /// For `shown_status`.
  [[nodiscard]] BlockTest block_test() const { return safety_.block_test(); }

 private:
  ClickStore& clicks_;
  SafetyChecker& safety_;
};

}  // namespace linnet
