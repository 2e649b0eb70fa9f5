#include "api/native/accounts/account_calls.hpp"

namespace linnet::api {
namespace {

using Change = std::function<Reply(Revision&, const ApiCall&, const Json&)>;

Answer read_and_revise(Accounts* accounts, const Change& change, ApiCall& call) {
  Result<Json> body;
  if (call.request.head().method != "DELETE") body = co_await call.read_object(max_body_bytes);
  if (!body) co_return body.error();
  const Answer answer =
      revise(*accounts, call, [&](Revision& revision) { return change(revision, call, *body); });
  co_return co_await answer;
}

}  // namespace

Answer revise(Accounts& accounts, const ApiCall& call, std::function<Reply(Revision&)> work) {
  Reply reply;
  const auto revising = accounts.revise(call.caller, call.now, [&](Revision& revision) {
    reply = work(revision);
    return reply ? Result<>() : reply.error();
  });
  const Result<> revised = co_await revising;
  if (!revised) co_return revised.error();
  co_return reply;
}

Route showing(Right right, std::vector<std::string_view> parameters, Reply (*show)(const ApiCall&)) {
  return {right, std::move(parameters), [show](const ApiCall& call) { return ready(show(call)); }};
}

Route changing(Right right, Accounts& accounts, Change change) {
  return {right, {}, std::bind_front(read_and_revise, &accounts, std::move(change))};
}

JsonWriter& begin_record(JsonWriter& out, const Record& record) {
  return out.begin_object().name("id").count(record.id).name("created_at").time(record.created_at);
}

Result<std::uint64_t> id_cursor(const ApiCall& call) {
  const std::string_view text = call.parameter("cursor");
  if (text.empty()) return 0;
  if (const auto id = parse_integer<std::int64_t>(text); id > 0) return id.value_or(0);
  return bad_cursor(text);
}

}  // namespace linnet::api
