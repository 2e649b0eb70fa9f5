#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

struct TagStats {
  std::string tag;
  std::uint64_t links = 0;
  ClickTotals totals;
};

Answer list(Exchange& exchange, bool with_stats) {
  Input& query = exchange.query;
  const Paging paging(query, -1);
  const Ordering ordering =
      Ordering::read(query, with_stats ? "tag shortUrlsCount visits nonBotVisits" : "tag", {"tag"});
  const std::string words = fold_case(query.text("searchTerm").value_or(""));
  if (const auto& problem = query.problem()) co_return problem->response();

  const auto counts = co_await exchange.core.links.tags(exchange.call.caller);
  if (!counts) co_return counts.error();
  std::map<std::string, ClickTotals> sums;
  const std::function<void(Tallied)> see = [&](const Tallied& one) {
    for (const std::string& tag : one.link.tags) {
      sums[tag].clicks += one.totals.clicks;
      sums[tag].bot_clicks += one.totals.bot_clicks;
    }
  };
  if (with_stats) {
    const Result<> surveyed = co_await survey(exchange.core, exchange.call.caller, LinkQuery(), see);
    if (!surveyed) co_return surveyed.error();
  }
  std::vector<TagStats> tags;
  for (const auto& [tag, links] : *counts) {
    if (contains(fold_case(tag), words)) tags.push_back({tag, links, sums[tag]});
  }
  const auto key = [&](const TagStats& one) -> std::uint64_t {
    if (ordering.field == "shortUrlsCount") return one.links;
    return ordering.field == "tag"
               ? 0
               : one.totals.clicks + (ordering.field == "visits" ? one.totals.bot_clicks : 0);
  };
  std::ranges::stable_sort(tags, {}, key);
  if (ordering.is_descending) std::ranges::reverse(tags);
  co_return paging.response("tags", tags.size(), [&](JsonWriter& out, std::size_t i) {
    if (!with_stats) {
      out.string(tags[i].tag);
      return;
    }
    out.begin_object().name("tag").string(tags[i].tag).name("shortUrlsCount").count(tags[i].links);
    write_summary(out.name("visitsSummary"), tags[i].totals);
    out.end_object();
  });
}

/// Edits each link that has a tag. With no other name, the tag goes.
Future<Result<>> replace_tag(Exchange& exchange, std::string tag, std::optional<std::string> other) {
  const Caller& caller = exchange.call.caller;
  LinkQuery query{.tag = tag, .domain = caller.domain};
  for (bool has_more = !tag.empty(); has_more; has_more = !query.cursor.empty()) {
    auto page = co_await exchange.core.links.list(caller, query);
    if (!page) co_return page.error();
    std::vector<Future<Result<Link>>> edits;
    for (Link& link : page->items) {
      if (other)
        std::ranges::replace(link.tags, tag, *other);
      else
        std::erase(link.tags, tag);
      edits.push_back(
          exchange.core.links.edit({link.domain, link.code.text()},
                                   {caller, {}, LinkDetails().set(&Link::tags, std::move(link.tags))}));
    }
    Result<> outcome;
    for (const Future<Result<Link>>& edit : edits) {
      const Result<Link> edited = co_await edit;
      if (!edited && edited.error().code != ErrorCode::gone) outcome = edited.error();
    }
    if (!outcome) co_return outcome;
    query.cursor = std::move(page->next_cursor);
  }
  co_return Done{};
}

}  // namespace

Answer list_tags(Exchange& exchange) { return list(exchange, false); }

Answer list_tag_stats(Exchange& exchange) { return list(exchange, true); }

Answer rename_tag(Exchange& exchange) {
  const std::string from = normalise_tag(exchange.body.text("oldName").value_or(""));
  const std::string to = normalise_tag(exchange.body.text("newName").value_or(""));
  if (from.empty() || to.empty())
    co_return Problem::invalid_data({"oldName", "newName"}, R"(Give both "oldName" and "newName".)")
        .response();
  const auto tags = co_await exchange.core.links.tags(exchange.call.caller);
  if (!tags) co_return tags.error();
  if (std::ranges::count(*tags, from, &TagCount::tag) == 0) co_return no_such_tag(from).response();
  if (from != to && std::ranges::count(*tags, to, &TagCount::tag) > 0)
    co_return Problem{409, "tag-conflict", "Tag conflict",
                      fmt::format("The tag {} is in use already.", quote(to))}
        .with("oldName", from)
        .with("newName", to)
        .response();
  const Result<> replaced = co_await replace_tag(exchange, from, to);
  if (!replaced) co_return replaced.error();
  co_return no_content();
}

Answer delete_tags(Exchange& exchange) {
  const std::vector<std::string> tags = exchange.query.texts("tags").value_or(std::vector<std::string>());
  if (const auto& problem = exchange.query.problem()) co_return problem->response();
  for (const std::string& tag : tags) {
    const Result<> removed = co_await replace_tag(exchange, normalise_tag(tag), std::nullopt);
    if (!removed) co_return removed.error();
  }
  co_return no_content();
}

}  // namespace linnet::api::shlink
