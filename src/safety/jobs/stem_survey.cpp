#include "safety/jobs/stem_survey.hpp"

#include <map>

#include "base/text/unicode.hpp"
#include "links/codes/stems.hpp"
#include "links/store/link_catalog.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"
#include "safety/store/moderation_store.hpp"

namespace linnet {

Future<Result<bool>> StemSurvey::step() {
  constexpr std::size_t page_size = 5000;
  if (is_over_) co_return false;
  CO_TRY_ASSIGN(const auto mark, co_await store_.mark("stems"));
  if (mark.has_value()) {
    is_over_ = true;
    co_return false;
  }

  CO_TRY_ASSIGN(auto page, co_await catalog_.scan_keys(cursor_, page_size));
  const std::size_t count = page.items.size();
  std::erase_if(page.items, std::not_fn(extends_its_stem));
  Result<> done = co_await claim(std::move(page.items));
  if (done && page.next_cursor.empty()) done = co_await store_.set_mark("stems", 1);
  CO_TRY(done);

  cursor_ = std::move(page.next_cursor);
  seen_ += count;
  is_over_ = cursor_.empty();
  if (seen_ >= page_size && (is_over_ || progress_lines_.admit()))
    log_.info("The names of {} links have been checked for the upgrade{}.", seen_,
              is_over_ ? ", which is all" : " so far");
  co_return !is_over_;
}

Future<Result<>> StemSurvey::claim(std::vector<LinkKey> keys) {
  if (keys.empty()) co_return Done{};
  const std::size_t longer_count = keys.size();
  for (std::size_t i = 0; i < longer_count; ++i) keys.push_back(stem_of(keys[i]).value_or(LinkKey()));
  CO_TRY_ASSIGN(auto found, co_await links_.find(std::move(keys)));
  // The oldest link gets the stem, except that an anonymous caller's longer name comes after all others.
  std::map<std::pair<bool, LinkId>, Link> by_rank;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const std::optional<Link>& link = found[i])
      by_rank.try_emplace({i < longer_count && link->creator == anonymous_caller, link->id}, *link);
  }
  std::vector<Link> links;
  links.reserve(by_rank.size());
  for (auto& [rank, link] : by_rank) links.push_back(std::move(link));
  std::vector<ClaimRequest> requests;
  requests.reserve(links.size());
  for (const Link& link : links) {
    const LinkKey stem = stem_of(link.key(links_.code_scheme().format.letter_case)).value_or(LinkKey());
    // The links that are named as a stem are among these, so age alone decides.
    requests.push_back(
        {.key = ClaimKey::of_stem(stem), .proposal = NameClaim::of(link), .yields_to_link = false});
  }
  CO_TRY_ASSIGN(const ClaimOutcomes outcomes, co_await claims_.claim(std::move(requests), clock_.now()));
  for (std::size_t i = 0; i < links.size(); ++i) {
    const NameClaim holder = outcomes[i].holder.value_or(NameClaim());
    if (!holder.admits(NameClaim::of(links[i])) && !links[i].is_erased())
      CO_TRY(co_await report(links[i].id, holder.link));
  }
  co_return Done{};
}

Future<Result<>> StemSurvey::report(LinkId link, LinkId holder) {
  std::vector<LinkId> ids{holder};
  CO_TRY_ASSIGN(const auto found, co_await links_.find_by_id(std::move(ids)));
  const std::optional<Link>& other = found.front();
  AbuseReport entry{
      0, link, clock_.now(), "server",
      fmt::format(
          "Its name starts as {} does, which is somebody else's link. It may take that one's visitors.",
          other ? quote(other->code.text()) : "another")};
  co_return co_await store_.add_report(std::move(entry));
}

}  // namespace linnet
