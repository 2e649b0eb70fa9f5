// What the use cases that change accounts have in common.
#pragma once

#include "accounts/accounts.hpp"
#include "accounts/revision.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "usecases/call_context.hpp"

namespace linnet {

/// Gives what `work` gave, once its changes are stored. `work` runs again if another change comes first.
template <class T = Done>
Future<Result<T>> revise(Accounts& accounts, const CallContext& call, Right right,
                         std::function<Result<T>(Revision&)> work) {
  CO_TRY(call.require(right));
  Result<T> outcome = Error{ErrorCode::internal, {}};
  const auto revising = accounts.revise(call.caller, call.now, [&](Revision& revision) {
    outcome = work(revision);
    return outcome ? Result<>() : outcome.error();
  });
  CO_TRY(co_await revising);
  co_return outcome;
}

/// The record with an id that a caller gave as text, or null.
template <class Kind>
const Kind* record_with_id(const Directory& directory, std::string_view id) {
  return directory.find<Kind>(parse_integer<RecordId>(id).value_or(0));
}

/// The same, if it is of the caller's workspace.
template <class Kind>
Result<const Kind*> own_record(const Directory& directory, const Caller& caller, std::string_view id) {
  const Kind* const record = record_with_id<Kind>(directory, id);
  if (record != nullptr && record->workspace == caller.workspace) return record;
  return make_error(ErrorCode::not_found, "This workspace has no {} with the id {}.", Kind::kind, quote(id));
}

template <class Kind>
Future<Result<>> remove_own_record(Accounts& accounts, const CallContext& call, Right right, std::string id) {
  return revise<Done>(accounts, call, right, [id = std::move(id)](Revision& revision) -> Result<> {
    TRY_ASSIGN(const Kind* const record, own_record<Kind>(revision.directory, revision.caller, id));
    revision.remove(*record);
    return Done{};
  });
}

}  // namespace linnet
