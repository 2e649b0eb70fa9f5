#pragma once

#include <set>
#include <span>
#include <variant>

#include "accounts/accounts.hpp"
#include "base/async/turns.hpp"
#include "usecases/links/edit_links.hpp"
#include "usecases/links/list_links.hpp"
#include "usecases/organising/edit_report.hpp"

namespace linnet {

/// One change to many links, whose values have been checked.
struct EditOrder {
  CallContext call;
  /// A filter, or some links by their codes or short URLs.
  std::variant<LinkFilter, std::vector<LinkName>> links;
  /// New destinations get their safety checks afterwards.
  LinkEditor::Edit edit;
  bool is_dry_run = false;
  Instant as_of;
};

/// All of it must outlive the jobs.
struct EditParts {
  LinkLister& lister;
  LinkReader& links;
  LinkEditor& editor;
  EditLinks& edits;
  SafetyChecker& safety;
  Accounts& accounts;
  const Clock& clock;
};

/// Works through an order's links, some at a time. Each is first edited in memory, to learn whether it
/// changes and where it will lead. Once that has been vetted, the edit is made again from the newest version,
/// within the link's own write. For one call at a time.
class EditJob {
 public:
  /// A job takes one of `writing` for the writes that it has under way.
  EditJob(EditOrder order, const EditParts& parts, Turns& writing);

  /// True if there is more to do.
  Future<Result<bool>> step();
  [[nodiscard]] const EditReport& report() const { return report_; }

 private:
  /// A link that is to change.
  struct Item {
    Link before;
    Link after;
    /// Those that it gains.
    std::vector<std::string> destinations;
    Verdict verdict;
  };

  Future<Result<std::vector<Link>>> next_matches(const LinkFilter& filter);
  Future<Result<std::vector<Link>>> next_named(const std::vector<LinkName>& names);
  /// Nothing, with a failure in the report, unless it is a link of the caller's.
  Future<Result<std::optional<Link>>> find_named(const LinkName& name);
  Future<Result<>> check_safety(std::vector<Item>& items);
  Future<Result<>> write_all(std::span<Item> items);
  Future<Result<Link>> write(Item& item);
  void fail(const Link& link, Error error);

  EditOrder order_;
  const EditParts& parts_;
  Turns& writing_;
  EditReport report_;
  bool has_more_ = true;
  std::string cursor_;
  std::size_t names_taken_ = 0;
  /// Several of the names may be of one link.
  std::set<LinkId> named_;
};

}  // namespace linnet
