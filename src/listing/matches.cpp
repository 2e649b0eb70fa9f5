#include "listing/matches.hpp"

#include <cstring>

#include "base/text/text.hpp"
#include "links/fields/link_details.hpp"

namespace linnet::listing {
namespace {

RowSet rows_with(const TagChoice& choice, const Chunk& chunk) {
  RowSet rows = choice.needs_all ? RowSet::all(chunk.size()) : RowSet(chunk.size());
  for (const std::string& tag : choice.tags) {
    RowSet its(chunk.size());
    chunk.tags.add_rows(tag_key(tag) + '\n', its);
    if (choice.needs_all) {
      rows.keep(its);
    } else {
      rows.add(its);
    }
  }
  return rows;
}

RowSet rows_that_may_have(const SearchWord& word, const Chunk& chunk) {
  RowSet rows(chunk.size());
  for (const std::string& spelling : word.spellings) rows.add(chunk.may_have(spelling));
  for (std::size_t row = 0; word.domain && row < chunk.size(); ++row) {
    if (chunk.domains[row] == word.domain) rows.add(row);
  }
  return rows;
}

bool is_spelled_in(const std::string& text, const SearchWord& word) {
  return std::ranges::any_of(word.spellings, [&](const std::string& spelling) {
    // The C library's is the quickest search, but for the shortest words.
    return spelling.size() < 4 ? contains(text, spelling)
                               : std::strstr(text.c_str(), spelling.c_str()) != nullptr;
  });
}

/// Whether the columns of every active link that has no dates of its own fit.
bool takes_usual_rows(const LinkFilter& filter) {
  return filter.status.value_or(LinkStatus::active) == LinkStatus::active && !filter.domain &&
         filter.created_from == Instant::min() && filter.created_until == Instant::max();
}

}  // namespace

Matches::Matches(const Part& part, const LinkFilter& filter)
    : chunk_(*part.chunk), blocked_(part.blocked.get()), filter_(filter), rows_(*part.alive) {
  if (const auto& ids = filter.among) {
    RowSet named(chunk_.size());
    for (const LinkId id : *ids) {
      if (const std::optional<Row> row = chunk_.row_of(id)) named.add(*row);
    }
    rows_.keep(named);
  }
  if (filter.status && filter.status != LinkStatus::active) {
    RowSet unusual = blocked_ != nullptr ? *blocked_ : RowSet(chunk_.size());
    for (const Row row : chunk_.unusual) unusual.add(row);
    rows_.keep(unusual);
  }
  if (!filter.with_tags.tags.empty()) rows_.keep(rows_with(filter.with_tags, chunk_));
  if (!filter.without_tags.tags.empty()) rows_.remove(rows_with(filter.without_tags, chunk_));
  for (const SearchWord& word : filter.words) {
    if (!rows_.empty()) rows_.keep(rows_that_may_have(word, chunk_));
  }
  has_none_ = rows_.empty();
  if (!filter.words.empty()) candidates_ = rows_.count();
}

bool Matches::has(Row row, double share_done) {
  // A read for one row takes as long as this many rows do when all are read in order.
  constexpr std::size_t cost_of_a_read = 12;
  const bool has_seen_enough = misses_ > 16 + candidates_ / 128;
  if (has_seen_enough &&
      static_cast<double>(misses_ * cost_of_a_read) > share_done * static_cast<double>(candidates_))
    all();
  if (is_exact_ || filter_.words.empty()) return rows_.has(row);
  if (has_words(row, chunk_.read_texts(row, row, buffer_))) return true;
  ++misses_;
  return false;
}

void Matches::check_columns() {
  if (std::exchange(fit_columns_, true)) return;
  const auto check = [&](Row row) {
    if (!fits_columns(row)) rows_.remove(row);
  };
  if (takes_usual_rows(filter_)) {
    std::ranges::for_each(chunk_.unusual, check);
    if (blocked_ != nullptr) blocked_->for_each(check);
  } else {
    rows_.for_each(check);
  }
}

const RowSet& Matches::all() {
  if (is_exact_) return rows_;
  check_columns();
  if (!filter_.words.empty()) check_texts();
  is_exact_ = true;
  return rows_;
}

void Matches::check_texts() {
  // Copying this much takes about as long as another read.
  constexpr std::size_t widest_gap = 2048;
  constexpr std::size_t longest_read = 64 * std::size_t{1024};
  const std::span<const std::uint32_t> starts = chunk_.text_starts;
  std::string buffer;
  std::vector<Row> run;
  const auto check_run = [&] {
    const std::string_view texts = chunk_.read_texts(run.front(), run.back(), buffer);
    for (const Row row : run) {
      if (!has_words(row, texts.substr(starts[row] - starts[run.front()], starts[row + 1] - starts[row])))
        rows_.remove(row);
    }
    run.clear();
  };
  rows_.for_each([&](Row row) {
    if (!run.empty() && (starts[row] - starts[run.back() + 1] > widest_gap ||
                         starts[row] - starts[run.front()] > longest_read))
      check_run();
    run.push_back(row);
  });
  if (!run.empty()) check_run();
}

bool Matches::has_words(Row row, std::string_view text) {
  text_ = text;
  return std::ranges::all_of(filter_.words, [&](const SearchWord& word) {
    return chunk_.domains[row] == word.domain || is_spelled_in(text_, word);
  });
}

bool meets(const Link& link, const LinkFilter& filter) {
  if (link.workspace != filter.workspace || link.is_alias()) return false;
  const Entry entry(link, filter.words.empty() ? Extent::without_text : Extent::with_text);
  Part part = Part::whole(Chunk::in_memory({&entry}, LinkOrder::age));
  if (filter.block_lists.blocks_link && filter.block_lists.blocks_link(link)) part.blocked = part.alive;
  return !Matches(part, filter).all().empty();
}

}  // namespace linnet::listing
