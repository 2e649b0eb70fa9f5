#include "api/native/links/link_parameters.hpp"

#include "api/native/listing.hpp"
#include "base/json/json_fields.hpp"
#include "base/text/text.hpp"

namespace linnet::api {

namespace {

Result<LinkSearch> search_of(const ApiCall& call,
                             const std::function<std::string(std::string_view)>& value_of) {
  LinkSearch search = LinkSearch::with_tag(value_of("tag"));
  search.text = value_of("q");
  search.external_id = value_of("external_id");
  const std::string status = value_of("status");
  search.filter.status = parse_status(status);
  if (!search.filter.status && !status.empty())
    return invalid(
        "The status {} is none of active, scheduled, disabled, expired, exhausted, quarantined, banned and "
        "deleted.",
        quote(status));
  if (const std::string host = value_of("domain"); !host.empty()) {
    const Domain* const domain = call.domain_named(host);
    if (domain == nullptr) return no_such_domain(host);
    search.filter.domain = domain->domain_id();
  }
  return search;
}

}  // namespace

std::vector<std::string_view> filter_names_and(std::initializer_list<std::string_view> others) {
  std::vector<std::string_view> names{"q", "tag", "status", "domain", "external_id"};
  names.insert(names.end(), others);
  return names;
}

Result<LinkSearch> read_search(const ApiCall& call) {
  // A program that looks up a blank id must not take the newest link for its own.
  if (std::ranges::count(call.parameters, "external_id", &http::Parameter::name) > 0 &&
      call.parameter("external_id").empty())
    return invalid(R"("external_id" is empty. Leave it out to list every link.)");
  return search_of(call, [&](std::string_view name) { return std::string(call.parameter(name)); });
}

Result<LinkSearch> read_search(const ApiCall& call, const Json& object) {
  Fields fields(object, filter_names_and({}));
  for (const std::string_view name : filter_names_and({})) {
    // A script's unset variable must not widen an edit to every link.
    if (const auto text = fields.text(name); fields.is_null(name) || (text && trim(*text).empty()))
      return invalid(R"("{}" in "filter" is empty. Leave it out if any will do.)", name);
  }
  TRY(fields.outcome());
  return search_of(call, [&](std::string_view name) { return fields.text(name).value_or(""); });
}

Result<PageWanted> read_page_wanted(const ApiCall& call) {
  const std::string_view sort = call.parameter("sort");
  const std::string_view count = call.parameter("count");
  PageWanted wanted{.is_descending = sort != "oldest" && sort != "code",
                    .cursor = std::string(call.parameter("cursor")),
                    .has_total = count == "true"};
  if (sort == "code") {
    wanted.order = LinkOrder::code;
  } else if (sort == "clicks") {
    wanted.order = LinkOrder::clicks;
  } else if (!sort.empty() && sort != "newest" && sort != "oldest") {
    return invalid("The order {} is none of newest, oldest, code and clicks.", quote(sort));
  }
  if (!count.empty() && count != "true" && count != "false")
    return invalid("\"count\" must be true or false.");
  TRY_ASSIGN(wanted.limit, page_size(call));
  return wanted;
}

SeenVersions read_seen_versions(const ApiCall& call) {
  SeenVersions seen;
  for (const http::Field& field : call.request.head().fields) {
    if (!equals_ignoring_case(field.name, "If-Match")) continue;
    if (trim(field.value) == "*") return {};
    std::vector<std::uint32_t> versions = seen.versions.value_or(std::vector<std::uint32_t>());
    for (std::string_view tag : split(field.value, ',')) {
      // A proxy that compresses an answer makes its tag weak, or adds to it, as in "3-gzip". Shells drop the
      // quotes.
      tag.remove_prefix(std::min(tag.find_first_not_of(" \tW/\""), tag.size()));
      if (const auto version = parse_integer<std::uint32_t>(tag.substr(0, tag.find_first_of("\"- "))))
        versions.push_back(*version);
    }
    seen.versions = std::move(versions);
  }
  return seen;
}

Result<LinkName> named_link(const ApiCall& call) {
  const Domain* const domain = call.domain_serving(call.parameter("domain"));
  if (domain == nullptr) return no_such_domain(call.parameter("domain"));
  return LinkName{domain->domain_id(), call.arguments.front()};
}

}  // namespace linnet::api
