#include "api/native/links/link_parameters.hpp"

#include "api/native/listing.hpp"
#include "base/text/text.hpp"

namespace linnet::api {

Result<LinkQuery> read_link_query(const ApiCall& call) {
  TRY_ASSIGN(const auto limit, page_size(call));
  LinkQuery query{.text = std::string(trim(call.parameter("q"))),
                  .tag = std::string(call.parameter("tag")),
                  .status = parse_status(call.parameter("status")),

                  .cursor = std::string(call.parameter("cursor")),
                  .limit = limit};
  if (!query.status && !call.parameter("status").empty()) {
    return invalid(
        "The status {} is none of active, scheduled, disabled, expired, exhausted, quarantined, banned and "
        "deleted.",
        quote(call.parameter("status")));
  }
  TRY_ASSIGN(const auto domain, call.domain_filter());
  query.domain = domain;
  return query;
}

Result<LinkName> named_link(const ApiCall& call) {
  const Domain* const domain = call.domain_serving(call.parameter("domain"));
  if (domain == nullptr) return no_such_domain(call.parameter("domain"));
  return LinkName{domain->domain_id(), call.arguments.front()};
}

}  // namespace linnet::api
