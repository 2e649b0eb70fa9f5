#include "safety/stem_survey.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace linnet {

Future<Result<bool>> StemSurvey::step() {
  constexpr std::size_t page_size = 5000;
  if (is_over_) co_return false;
  const auto mark = co_await store_.mark("stems");
  if (!mark) co_return mark.error();
  if (mark->has_value()) {
    is_over_ = true;
    co_return false;
  }

  auto page = co_await links_.scan_keys(cursor_, page_size);
  if (!page) co_return page.error();
  const std::size_t count = page->items.size();
  std::erase_if(page->items, std::not_fn(extends_its_stem));
  Result<> done = co_await claim(std::move(page->items));
  if (done && page->next_cursor.empty()) done = co_await store_.set_mark("stems", 1);
  if (!done) co_return done.error();

  cursor_ = std::move(page->next_cursor);
  seen_ += count;
  is_over_ = cursor_.empty();
  if (seen_ >= page_size && (is_over_ || progress_lines_.admit()))
    log_.info("The names of {} links have been checked for the upgrade{}.", seen_,
              is_over_ ? ", which is all" : " so far");
  co_return !is_over_;
}

Future<Result<>> StemSurvey::claim(std::vector<LinkKey> keys) {
  if (keys.empty()) co_return Done{};
  auto found = co_await links_.find(std::move(keys));
  if (!found) co_return found.error();
  std::vector<Link> links;
  for (std::optional<Link>& link : *found) {
    if (link) links.push_back(std::move(*link));
  }
  const auto holders = co_await links_.claim_stems(links);
  if (!holders) co_return holders.error();

  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = links[i];
    const StemHolder& holder = (*holders)[i];
    if (holder.admits(link) || link.is_erased()) continue;
    // The later of the two is the one that would now be refused.
    const LinkId later = link.creator == anonymous_caller ? link.id : std::max(link.id, holder.link);
    const LinkKey stem = stem_of({link.domain, link.code.text()}).value_or(LinkKey());
    AbuseReport report{
        0, later, clock_.now(), "server",
        fmt::format("Its name starts with {}, as does somebody else's link. It may take that one's visitors.",
                    quote(stem.code))};
    const Result<> reported = co_await store_.add_report(std::move(report));
    if (!reported) co_return reported;
  }
  co_return Done{};
}

}  // namespace linnet
