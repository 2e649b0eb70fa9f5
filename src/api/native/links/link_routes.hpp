#pragma once

#include "api/native/api_call.hpp"
#include "base/json/json_writer.hpp"
#include "clicks/stats/stats_service.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The calls that read and change links. The arguments must outlive the routes.
void add_link_routes(Routes& routes, LinkService& links, StatsService& stats, ClickStore& clicks);

/// The list's filters, and its page.
Result<LinkQuery> read_link_query(const ApiCall& call);

/// The link that a route's {code} and ?domain= name.
Result<LinkName> named_link(const ApiCall& call);

/// ?limit=
Result<std::size_t> page_size(const ApiCall& call, std::size_t usual = 100);

/// Closes a list's "items" and its object.
http::Response end_page(JsonWriter& out, std::string_view next_cursor);

}  // namespace linnet::api
