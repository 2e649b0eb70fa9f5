// What the native routes share: pages of lists, records and empty answers.
#pragma once

#include <algorithm>

#include "accounts/account_reader.hpp"
#include "api/native/api_call.hpp"
#include "api/responses.hpp"
#include "base/json/json_writer.hpp"

namespace linnet::api {

/// ?limit=
Result<std::size_t> page_size(const ApiCall& call, std::size_t usual = 100);

/// ?limit= and ?cursor=, for a list whose cursors are ids.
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

/// For these two, `write` opens an item's object.
template <class Item, class Write>
http::Response page_response(const ApiCall& call, const Page<Item>& page, Write write) {
  JsonWriter out;
  begin_page(out);
  for (const Item& item : page.items) write(out, item, call).end_object();
  return end_page(out, page.next_cursor);
}

/// A page, newest first, out of a whole list that is oldest first. An item's `id` is a member or a function.
template <class Item, class Write>
Answer list_records(const ApiCall& call, Future<Result<std::vector<Item>>> coming, Write write) {
  CO_TRY_ASSIGN(std::vector<Item> items, co_await coming);
  CO_TRY_ASSIGN(const IdPage wanted, read_id_page(call));
  const auto id_of = std::mem_fn(&Item::id);
  std::erase_if(items, [&](const Item& item) { return wanted.cursor > 0 && id_of(item) >= wanted.cursor; });
  std::ranges::reverse(items);
  Page<Item> page{.next_cursor =
                      items.size() > wanted.limit ? std::to_string(id_of(items[wanted.limit - 1])) : ""};
  items.resize(std::min(items.size(), wanted.limit));
  page.items = std::move(items);
  co_return page_response(call, page, write);
}

/// One record, once it has come.
template <class Item, class Write>
Answer show_record(int status, const ApiCall& call, Future<Result<Item>> coming, Write write) {
  CO_TRY_ASSIGN(const Item item, co_await coming);
  JsonWriter out;
  write(out, item, call);
  co_return object_response(status, out);
}

/// Whether the call has "Prefer: respond-async".
bool prefers_async(const ApiCall& call);
/// 202, with the URL under /api/v1/`collection` at which to ask after some work.
http::Response started_response(const ApiCall& call, std::string_view collection, const std::string& id);
/// The "state" of such work.
std::string_view state_of(const std::optional<Result<>>& outcome);
/// Closes the report of work that has ended, and answers with its outcome's status.
http::Response report_response(JsonWriter& out, const Result<>& outcome);

/// 202 once the work is queued.
Answer when_queued(Future<Result<>> work);

/// 204 once the work is done.
template <class T>
Answer when_done(Future<Result<T>> work) {
  CO_TRY(co_await work);
  co_return no_content();
}

}  // namespace linnet::api
