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

  CO_TRY_ASSIGN(const auto counts, co_await exchange.use.list_links.tags(exchange.call));
  std::map<std::string, ClickTotals> sums;
  const std::function<void(Tallied)> see = [&](const Tallied& one) {
    for (const std::string& tag : one.link.tags) {
      sums[tag].clicks += one.totals.clicks;
      sums[tag].bot_clicks += one.totals.bot_clicks;
    }
  };
  if (with_stats) {
    CO_TRY(co_await survey(exchange.use, exchange.call, LinkQuery(), see));
  }
  std::vector<TagStats> tags;
  for (const auto& [tag, links] : counts) {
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

}  // namespace

Answer list_tags(Exchange& exchange) { return list(exchange, false); }

Answer list_tag_stats(Exchange& exchange) { return list(exchange, true); }

Answer rename_tag(Exchange& exchange) {
  const std::string from = normalise_tag(exchange.body.text("oldName").value_or(""));
  const std::string to = normalise_tag(exchange.body.text("newName").value_or(""));
  if (from.empty() || to.empty())
    co_return Problem::invalid_data({"oldName", "newName"}, R"(Give both "oldName" and "newName".)")
        .response();
  const Result<> renamed = co_await exchange.use.retag_links.rename(exchange.call, from, to);
  if (!renamed && renamed.error().code == ErrorCode::not_found) co_return no_such_tag(from).response();
  if (!renamed && renamed.error().code == ErrorCode::conflict)
    co_return Problem{409, "tag-conflict", "Tag conflict", renamed.error().message}
        .with("oldName", from)
        .with("newName", to)
        .response();
  CO_TRY(renamed);
  co_return no_content();
}

Answer delete_tags(Exchange& exchange) {
  const std::vector<std::string> tags = exchange.query.texts("tags").value_or(std::vector<std::string>());
  if (const auto& problem = exchange.query.problem()) co_return problem->response();
  for (const std::string& tag : tags) {
    CO_TRY(co_await exchange.use.retag_links.remove(exchange.call, tag));
  }
  co_return no_content();
}

}  // namespace linnet::api::shlink
