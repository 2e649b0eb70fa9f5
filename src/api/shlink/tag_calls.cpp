#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

Future<Result<>> retag_all(Exchange& exchange, std::string tag, std::optional<std::string> name) {
  const UseCases& use = exchange.use;
  CO_TRY_ASSIGN(const FairQueue::Place place, co_await use.bulk_lane.enter(exchange.call.in_lane()));
  CO_TRY_ASSIGN(
      const StartedEdit started,
      co_await use.retag_links.replace(exchange.call, std::move(tag), std::move(name), Waiting::for_the_end));
  const EditReport report = co_await started.report;
  co_return report.outcome.value_or(Done{});
}

Answer list(Exchange& exchange, bool with_stats) {
  Input& query = exchange.query;
  const Paging paging(query, -1);
  const Ordering ordering =
      Ordering::read(query, with_stats ? "tag shortUrlsCount visits nonBotVisits" : "tag", {"tag"});
  const std::string words = fold_case(query.text("searchTerm").value_or(""));
  if (const auto& problem = query.problem()) co_return problem->response();

  CO_TRY_ASSIGN(
      std::vector<TagCount> tags,
      co_await exchange.use.list_links.tags(exchange.call, with_stats ? WithClicks::yes : WithClicks::no));
  std::erase_if(tags, [&](const TagCount& one) { return !contains(fold_case(one.tag), words); });
  const auto key = [&](const TagCount& one) -> std::uint64_t {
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
  CO_TRY_ASSIGN(const auto tags, co_await exchange.use.list_links.tags(exchange.call));
  const auto is_used = [&](const std::string& tag) {
    return std::ranges::any_of(tags,
                               [key = tag_key(tag)](const TagCount& one) { return tag_key(one.tag) == key; });
  };
  if (!is_used(from)) co_return no_such_tag(from).response();
  if (tag_key(from) != tag_key(to) && is_used(to))
    co_return Problem{409, "tag-conflict", "Tag conflict",
                      fmt::format("The tag {} is in use already.", quote(to))}
        .with("oldName", from)
        .with("newName", to)
        .response();
  CO_TRY(co_await retag_all(exchange, from, to));
  co_return no_content();
}

Answer delete_tags(Exchange& exchange) {
  const std::vector<std::string> tags = exchange.query.texts("tags").value_or(std::vector<std::string>());
  if (const auto& problem = exchange.query.problem()) co_return problem->response();
  for (const std::string& tag : tags) {
    const Result<> removed = co_await retag_all(exchange, tag, std::nullopt);
    if (!removed && removed.error().code != ErrorCode::not_found) co_return removed.error();
  }
  co_return no_content();
}

}  // namespace linnet::api::shlink
