#include "usecases/organising/edit_job.hpp"

#include <algorithm>

#include "accounts/identity/standing.hpp"
#include "links/names/alias_rows.hpp"
#include "links/store/link_reader.hpp"
#include "listing/link_lister.hpp"
#include "listing/matches.hpp"
#include "listing/selection.hpp"
#include "usecases/accounts/revising.hpp"
#include "usecases/links/short_urls.hpp"

namespace linnet {
namespace {

std::vector<std::string> gained_destinations(const Link& before, const Link& after) {
  const std::vector<std::string> had = before.destinations();
  std::vector<std::string> gained = after.destinations();
  std::erase_if(gained, [&](const std::string& one) { return std::ranges::count(had, one) > 0; });
  return gained;
}

}  // namespace

EditJob::EditJob(EditOrder order, const EditParts& parts, Turns& writing)
    : order_(std::move(order)),
      parts_(parts),
      writing_(writing),
      report_{.is_dry_run = order_.is_dry_run, .as_of = order_.as_of} {
  // An edit that has begun is finished, whether or not its caller waits.
  if (!order_.is_dry_run) order_.call.departure = {};
}

Future<Result<bool>> EditJob::step() {
  constexpr std::size_t writes_at_once = 100;
  const auto asking =
      read_records<Done>(parts_.accounts, order_.call, Right::edit, [&](AccountReader& reader) -> Result<> {
        if (still_may(reader, order_.call.caller, Right::edit, parts_.clock.now())) return Done{};
        return forbidden("The edit has stopped, since its caller may no longer edit links.");
      });
  CO_TRY(co_await asking);
  const LinkFilter* const filter = std::get_if<LinkFilter>(&order_.links);
  const auto finding =
      filter != nullptr ? next_matches(*filter) : next_named(std::get<std::vector<LinkName>>(order_.links));
  CO_TRY_ASSIGN(std::vector<Link> links, co_await finding);

  report_.matched += links.size();
  std::vector<Item> items;
  for (Link& link : links) {
    Result<Link> after = order_.edit(link);
    if (!after) {
      fail(link, after.error());
    } else if (*after != link) {
      std::vector<std::string> gained = gained_destinations(link, *after);
      items.push_back({std::move(link), std::move(*after), std::move(gained)});
    }
  }
  CO_TRY(co_await check_safety(items));
  if (order_.is_dry_run) {
    for (const Item& item : items) report_.add_change(item.before, item.after);
    co_return has_more_;
  }
  for (std::span<Item> rest = items; !rest.empty();) {
    const std::span<Item> some = rest.first(std::min(rest.size(), writes_at_once));
    rest = rest.subspan(some.size());
    CO_TRY(co_await write_all(some));
  }
  co_return has_more_;
}

/// By age, which no edit changes. So each link is met once, even if its edit takes it out of the filter.
Future<Result<std::vector<Link>>> EditJob::next_matches(const LinkFilter& filter) {
  PageWanted wanted{.is_descending = false, .cursor = cursor_, .limit = 500};
  CO_TRY_ASSIGN(LinkPage page, co_await parts_.lister.page(order_.call.in_lane(), filter, std::move(wanted)));
  const std::size_t too_new = std::erase_if(page.items, [&](const Link& link) {
    return link.created_at > order_.as_of && link.created_at <= listing::latest_true_date(filter.now);
  });
  cursor_ = std::move(page.next_cursor);
  has_more_ = too_new == 0 && !cursor_.empty();
  co_return std::move(page.items);
}

Future<Result<std::vector<Link>>> EditJob::next_named(const std::vector<LinkName>& names) {
  constexpr std::size_t names_at_once = 100;
  std::vector<Link> links;
  for (const std::size_t end = std::min(names.size(), names_taken_ + names_at_once); names_taken_ < end;
       ++names_taken_) {
    CO_TRY_ASSIGN(std::optional<Link> link, co_await find_named(names[names_taken_]));
    if (link && named_.insert(link->id).second) links.push_back(std::move(*link));
  }
  has_more_ = names_taken_ < names.size();
  co_return links;
}

Future<Result<std::optional<Link>>> EditJob::find_named(const LinkName& name) {
  std::optional<Link> link;
  const std::optional<OwnUrl> url =
      contains(name.code, "://") ? read_own_url(order_.call, name.code) : std::nullopt;
  const std::optional<LinkKey> key =
      LinkKey::parse(name.domain, name.code, parts_.links.code_scheme().format.letter_case);
  if (url) {
    const auto finding = link_behind(parts_.links, *url);
    CO_TRY_ASSIGN(link, co_await finding);
  } else if (key) {
    const auto finding = follow_aliases(parts_.links, parts_.links.find({*key}));
    CO_TRY_ASSIGN(Links found, co_await finding);
    link = std::move(found.front());
  }
  if (link && order_.call.reaches(link->ref())) co_return link;
  report_.add_failure({name.code, std::nullopt, no_such_link(name.code)});
  co_return std::nullopt;
}

Future<Result<>> EditJob::check_safety(std::vector<Item>& items) {
  std::vector<SafetyCheck> checks;
  for (const Item& item : items) {
    if (!item.destinations.empty()) checks.push_back({item.destinations});
  }
  if (checks.empty()) co_return Done{};
  Origin origin{.is_rehearsal = order_.is_dry_run};
  CO_TRY_ASSIGN(const Verdicts verdicts, co_await parts_.safety.check(Act::edit, order_.call.caller,
                                                                      std::move(origin), std::move(checks)));
  auto next = verdicts.begin();
  for (Item& item : std::exchange(items, {})) {
    const Result<Verdict> verdict = item.destinations.empty() ? Verdict() : *next++;
    if (!verdict) {
      fail(item.before, verdict.error());
      continue;
    }
    item.verdict = *verdict;
    item.after.lifecycle.state = under(item.verdict, item.after.lifecycle.state);
    items.push_back(std::move(item));
  }
  co_return Done{};
}

Future<Result<>> EditJob::write_all(std::span<Item> items) {
  const Turns::Turn turn = co_await writing_.take(static_cast<std::uint64_t>(order_.call.caller.workspace));
  std::vector<Future<Result<Link>>> writes;
  for (Item& item : items) writes.push_back(catching(write(item)));
  Result<> outcome;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Future<Result<Link>>& coming = writes[i];
    const Result<Link> edited = co_await coming;
    const Link& before = items[i].before;
    if (!edited && edited.error().code == ErrorCode::unavailable) {
      outcome = edited.error();
    } else if (!edited) {
      fail(before, edited.error());
    } else if (edited->version != before.version) {
      report_.add_change(before, *edited);
    }
  }
  co_return outcome;
}

/// Leaves in `item.before` the version that the write started from.
Future<Result<Link>> EditJob::write(Item& item) {
  const LinkFilter* const filter = std::get_if<LinkFilter>(&order_.links);
  LinkName name = LinkName::of(item.before);
  const std::uint32_t matched_version = item.before.version;
  LinkEditor::Edit edit = [&](const Link& link) -> Result<Link> {
    item.before = link;
    if (filter != nullptr && link.version != matched_version && !listing::meets(link, *filter)) return link;
    TRY_ASSIGN(Link after, order_.edit(link));
    const auto was_vetted = [&](const std::string& one) {
      return std::ranges::count(item.destinations, one) > 0;
    };
    const std::vector<std::string> gained = gained_destinations(link, after);
    if (!std::ranges::all_of(gained, was_vetted)) return link_has_changed(link);
    if (!gained.empty()) after.lifecycle.state = under(item.verdict, after.lifecycle.state);
    return after;
  };
  CO_TRY_ASSIGN(Link edited,
                co_await change_own_link(parts_.editor, order_.call, std::move(name), std::move(edit)));
  co_await parts_.edits.note_state(edited, item.before.lifecycle.state, item.verdict);
  co_return edited;
}

void EditJob::fail(const Link& link, Error error) {
  report_.add_failure({link.code.text(), link.domain, std::move(error)});
}

}  // namespace linnet
