#pragma once

// What the calls about accounts have in common.

#include "accounts/accounts.hpp"
#include "accounts/revision.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/links/link_routes.hpp"
#include "api/responses.hpp"
#include "base/json/json_fields.hpp"

namespace linnet::api {

using Reply = Result<http::Response>;

/// Answers with what `work` gave, once its changes are stored.
Answer revise(Accounts& accounts, const ApiCall& call, std::function<Reply(Revision&)> work);

/// A route that only looks at the call's directory.
Route showing(Right right, std::vector<std::string_view> parameters, Reply (*show)(const ApiCall&));

/// A route that is one revision. The body is an object, or null for a DELETE.
Route changing(Right right, Accounts& accounts,
               std::function<Reply(Revision&, const ApiCall&, const Json& body)> change);

/// Opens a record's object, with its id and its time.
JsonWriter& begin_record(JsonWriter& out, const Record& record);

/// The record that the route's {id} names, if it is the caller's workspace's.
template <class Kind>
Result<const Kind*> named_record(const Directory& directory, const ApiCall& call) {
  const Kind* const record =
      directory.find<Kind>(parse_integer<RecordId>(call.arguments.front()).value_or(0));
  if (record != nullptr && record->workspace == call.caller.workspace) return record;
  return make_error(ErrorCode::not_found, "This workspace has no {} with the id {}.", Kind::kind,
                    quote(call.arguments.front()));
}

template <class Kind>
Reply remove_named(Revision& revision, const ApiCall& call, const Json& /*body*/) {
  const auto record = named_record<Kind>(revision.directory, call);
  if (!record) return record.error();
  revision.remove(**record);
  return no_content();
}

/// ?cursor=, which is an id. Zero if there is none.
Result<std::uint64_t> id_cursor(const ApiCall& call);

/// A page of records that are oldest first. `write` opens each one's object.
template <class Kind, class Write>
Reply list_records(const ApiCall& call, std::vector<const Kind*> records, const Write& write) {
  const auto limit = page_size(call);
  if (!limit) return limit.error();
  const auto cursor = id_cursor(call);
  if (!cursor) return cursor.error();
  std::erase_if(records, [&](const Kind* record) { return *cursor > 0 && record->id >= *cursor; });
  std::ranges::reverse(records);
  const std::string next = records.size() > *limit ? std::to_string(records[*limit - 1]->id) : "";
  records.resize(std::min(records.size(), *limit));
  JsonWriter out;
  out.begin_object().name("items").begin_array();
  for (const Kind* const record : records) write(out, *record, call).end_object();
  return end_page(out, next);
}

}  // namespace linnet::api
