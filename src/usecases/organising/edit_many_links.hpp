#pragma once

#include <optional>
#include <variant>

#include "usecases/organising/edit_jobs.hpp"

namespace linnet {

/// One change that a caller wants made to many links.
struct BulkEdit {
  enum class Action : std::uint8_t { edit, remove, restore };
  struct HostChange {
    std::string from;
    std::string to;
  };

  /// A name's code may be a whole short URL.
  std::variant<LinkSearch, std::vector<LinkName>> links;
  Action action = Action::edit;
  /// These two are for `Action::edit`.
  LinkEdit changes;
  std::optional<HostChange> host;
  bool is_dry_run = false;
  /// Now, when absent.
  std::optional<Instant> as_of;
};

/// Edits, deletes or restores all the links that a search finds, or that a list names.
class EditManyLinks {
 public:
  EditManyLinks(const LinkPolicy& policy, ListLinks& lists, EditLinks& edits, EditJobs& jobs,
                const Clock& clock)
      : policy_(policy), lists_(lists), edits_(edits), jobs_(jobs), clock_(clock) {}

  /// Refuses at once what no link could take.
  Future<Result<StartedEdit>> start(const CallContext& call, BulkEdit wanted, Waiting waiting);
  [[nodiscard]] Result<EditReport> find(const CallContext& call, const std::string& id) const {
    return jobs_.find(call, id);
  }

 private:
  Future<Result<LinkEditor::Edit>> edit_for(const CallContext& call, BulkEdit& wanted);

  const LinkPolicy& policy_;
  ListLinks& lists_;
  EditLinks& edits_;
  EditJobs& jobs_;
  const Clock& clock_;
};

}  // namespace linnet
