#include "links/link_creator.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/alias.hpp"
#include "links/codes/reserved_codes.hpp"
#include "links/store/link_writer.hpp"

namespace linnet {
namespace {

/// Whether a visit to this code could fall back on a shorter one.
bool may_hide_another(std::string_view code) {
  return contains(code, '/') ||
         (!is_alphanumeric(code.back()) && !is_letter_or_digit(code_points(code).back()));
}

/// A visit that falls back on a shorter code waits for no news. So this node must hear at once of a code that
/// hides one.
std::vector<Change> codes_that_hide_others(const Outcomes& outcomes, LetterCase letter_case) {
  std::vector<Change> changes;
  for (const std::optional<Created>& outcome : outcomes) {
    if (outcome && may_hide_another(outcome->link.code.text()))
      changes.push_back({outcome->link.key(letter_case), outcome->link.version});
  }
  return changes;
}

Error no_free_code() {
  return unavailable("Every code that was tried is used. Only links with an alias can be created.");
}

void write_through(const Outcomes& outcomes, const SharedCache::Fill& fill) {
  if (!fill) return;
  std::vector<Link> links;
  for (const std::optional<Created>& outcome : outcomes) {
    if (outcome && is_new(outcome)) links.push_back(outcome->link);
  }
  fill(std::move(links));
}

/// Answers the items that the store had a link for, and gives the others.
std::vector<CreateItem> answer_made(std::vector<CreateItem> items, Outcomes outcomes,
                                    CreateAnswers& answers) {
  std::vector<CreateItem> others;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::optional<Created>& outcome = outcomes[i])
      answers[items[i].position] = std::move(*outcome);
    else
      others.push_back(std::move(items[i]));
  }
  return others;
}

}  // namespace

LinkCreator::LinkCreator(LinkWriter& store, ExternalIds& external_ids, Evict evict, SharedCache* shared_cache,
                         const Clock& clock, Metrics& metrics)
    : store_(store),
      external_ids_(external_ids),
      evict_(std::move(evict)),
      shared_cache_(shared_cache),
      clock_(clock),
      generator_(store),
      created_(metrics.counter("linnet_links_created_total", "Links created.")) {}

Future<Result<CreateAnswers>> LinkCreator::create(Drafts drafts) {
  CreateAnswers answers;
  std::vector<CreateItem> pending;
  answers.reserve(drafts.items.size());
  pending.reserve(drafts.items.size());
  for (Result<NewLink>& drafted : drafts.items) {
    // A refused item still goes to the store under a key, since it may have been valid when first sent.
    if (drafted || !drafts.idempotency_key.empty()) {
      CreateItem& item = pending.emplace_back();
      item.position = static_cast<std::uint32_t>(answers.size());
      if (!drafts.fingerprints.empty()) item.fingerprint = std::move(drafts.fingerprints[item.position]);
    }
    if (!drafted) {
      answers.emplace_back(drafted.error());
      continue;
    }
    answers.emplace_back(tl::in_place);
    pending.back().new_link = std::move(*drafted);
  }

  // With one code in a hundred free, this fails one create in 23,000.
  constexpr int most_rounds = 1000;
  for (int round = 0; round < most_rounds && !pending.empty(); ++round) {
    CO_TRY(co_await assign_codes(pending, drafts.now));
    CreateBatch batch{drafts.caller, drafts.idempotency_key, drafts.now, pending};
    const SharedCache::Fill fill =
        shared_cache_ != nullptr ? shared_cache_->start_fill(FeedPosition::newest()) : nullptr;
    CO_TRY_ASSIGN(auto outcomes, co_await store_.create(std::move(batch)));

    created_.add(std::ranges::count_if(outcomes,
                                       [](const auto& one) { return is_new(one) && !one->link.is_alias(); }));
    write_through(outcomes, fill);
    for (Change& created : codes_that_hide_others(outcomes, store_.code_scheme().format.letter_case))
      co_await evict_(std::move(created));

    pending = answer_made(std::move(pending), std::move(outcomes), answers);
    if (!pending.empty()) pending = co_await settle(std::move(pending), answers);
  }
  for (const CreateItem& item : pending) answers[item.position] = no_free_code();
  co_return answers;
}

/// A generated code can be an alias, a stem or a code of an earlier lap. Such an item goes round again, with
/// the next id.
Future<std::vector<CreateItem>> LinkCreator::settle(std::vector<CreateItem> items, CreateAnswers& answers) {
  std::vector<CreateItem> again;
  for (CreateItem& item : items) {
    if (!item.new_link) continue;
    const NewLink& wanted = *item.new_link;
    Result<bool> was_cleared = false;
    if (!wanted.link.external_id.empty()) was_cleared = co_await external_ids_.clear_way_for(wanted.link);
    if (!was_cleared) {
      answers[item.position] = was_cleared.error();
    } else if (wanted.has_alias && !*was_cleared) {
      answers[item.position] = alias_taken(wanted.link.domain, wanted.link.code);
    } else {
      again.push_back(std::move(item));
    }
  }
  co_return again;
}

Future<Result<>> LinkCreator::assign_codes(std::vector<CreateItem>& items, Instant now) {
  std::vector<NewLink*> needy;
  for (CreateItem& item : items) {
    if (item.new_link) needy.push_back(&*item.new_link);
  }
  while (!needy.empty()) {
    CO_TRY_ASSIGN(const auto ids, co_await generator_.take_ids(needy.size(), clock_.now()));
    for (std::size_t i = 0; i < needy.size(); ++i) {
      Link& link = needy[i]->link;
      link.id = ids[i];
      if (!needy[i]->has_alias) link.code = generator_.code_for(link.id, now);
    }
    std::erase_if(
        needy, [](const NewLink* one) { return one->has_alias || !is_reserved_word(one->link.code.text()); });
  }
  co_return Done{};
}

}  // namespace linnet
