#include "api/native/listing.hpp"

#include "base/text/text.hpp"

namespace linnet::api {

http::Response end_page(JsonWriter& out, std::string_view next_cursor) {
  out.end_array().name("next_cursor").string_or_null(next_cursor);
  return json_response(200, out.end_object().take());
}

Result<std::size_t> page_size(const ApiCall& call, std::size_t usual) {
  if (call.parameter("limit").empty()) return usual;
  const auto limit = parse_integer<std::size_t>(call.parameter("limit"));
  if (!limit || *limit < 1 || *limit > max_items)
    return invalid("\"limit\" must be a number from 1 to {}.", max_items);
  return *limit;
}

Result<IdPage> read_id_page(const ApiCall& call) {
  TRY_ASSIGN(const std::size_t limit, page_size(call));
  const std::string_view cursor = call.parameter("cursor");
  const std::int64_t id = parse_integer<std::int64_t>(cursor).value_or(0);
  if (!cursor.empty() && id <= 0) return bad_cursor(cursor);
  return IdPage{limit, static_cast<std::uint64_t>(id)};
}

bool prefers_async(const ApiCall& call) {
  return contains(call.request.head().field("Prefer"), "respond-async");
}

http::Response started_response(const ApiCall& call, std::string_view collection, const std::string& id) {
  const std::string_view workspace = call.parameter("workspace");
  const std::string url = fmt::format("{}api/v1/{}/{}{}{}", call.bases.front().text(), collection, id,
                                      workspace.empty() ? "" : "?workspace=", workspace);
  JsonWriter out;
  http::Response response =
      object_response(202, out.begin_object().name("id").string(id).name("url").string(url));
  response.add_field("Location", url);
  return response;
}

std::string_view state_of(const std::optional<Result<>>& outcome) {
  if (!outcome) return "running";
  return *outcome ? "done" : "failed";
}

http::Response report_response(JsonWriter& out, const Result<>& outcome) {
  http::Response response = object_response(outcome ? 200 : status_of(outcome.error().code), out);
  if (!outcome) add_error_fields(response, outcome.error().code, outcome.error().retry_after);
  return response;
}

Answer when_queued(Future<Result<>> work) {
  CO_TRY(co_await work);
  http::Response response;
  response.reset(202);
  co_return response;
}

JsonWriter& begin_record(JsonWriter& out, const Record& record) {
  return out.begin_object().name("id").count(record.id).name("created_at").time(record.created_at);
}

}  // namespace linnet::api
