// What the native routes share: pages of lists, records and empty answers.
#pragma once

#include <algorithm>

#include "api/native/api_call.hpp"
#include "api/responses.hpp"
#include "base/json/json_writer.hpp"

namespace linnet::api {

/// ?limit=
Result<std::size_t> page_size(const ApiCall& call, std::size_t usual = 100);

/// ?limit= and ?cursor=, for a list whose cursors are ids.
struct IdPage {
  std::size_t limit = 0;
  /// Zero for the first page.
  std::uint64_t cursor = 0;
};
Result<IdPage> read_id_page(const ApiCall& call);

/// Opens a list's object and its "items".
inline JsonWriter& begin_page(JsonWriter& out) { return out.begin_object().name("items").begin_array(); }
/// Closes both.
http::Response end_page(JsonWriter& out, std::string_view next_cursor);

/// Opens a record's object, with its id and its time.
JsonWriter& begin_record(JsonWriter& out, const Record& record);
/// Closes an object, and answers with it.
inline http::Response object_response(int status, JsonWriter& out) {
  return json_response(status, out.end_object().take());
}

/// A page, newest first, out of records that are oldest first. `write` opens each one's object.
template <class Item, class IdOf, class Write>
Answer list_records(const ApiCall& call, Result<std::vector<Item>> all, IdOf id_of_item, Write write) {
  CO_TRY_ASSIGN(std::vector<Item> records, std::move(all));
  CO_TRY_ASSIGN(const IdPage page, read_id_page(call));
  const auto id_of = [&](const Item& record) { return std::invoke(id_of_item, record); };
  std::erase_if(records, [&](const Item& record) { return page.cursor > 0 && id_of(record) >= page.cursor; });
  std::ranges::reverse(records);
  const std::string next = records.size() > page.limit ? std::to_string(id_of(records[page.limit - 1])) : "";
  records.resize(std::min(records.size(), page.limit));
  JsonWriter out;
  begin_page(out);
  for (const Item& record : records) write(out, record, call).end_object();
  co_return end_page(out, next);
}

template <class Kind>
Answer list_records(const ApiCall& call, Result<std::vector<const Kind*>> all,
                    JsonWriter& (*write)(JsonWriter&, const Kind&, const ApiCall&)) {
  return list_records(call, std::move(all), &Kind::id,
                      [write](JsonWriter& out, const Kind* record, const ApiCall& asked) -> JsonWriter& {
                        return write(out, *record, asked);
                      });
}

/// 204 once the work is done.
template <class T>
Answer when_done(Future<Result<T>> work) {
  CO_TRY(co_await work);
  co_return no_content();
}

}  // namespace linnet::api
