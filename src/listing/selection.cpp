#include "listing/selection.hpp"

#include <deque>
#include <ranges>

#include "base/text/text.hpp"
#include "links/model/page.hpp"
#include "listing/matches.hpp"

namespace linnet::listing {
namespace {

/// The first number from `first` up to `end` for which `holds` is false, given that it is false from there
/// on.
template <class Holds>
std::size_t first_without(std::size_t first, std::size_t end, const Holds& holds) {
  const auto all = std::views::iota(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end));
  return first + (std::ranges::partition_point(all, holds) - all.begin());
}

/// A part's rows in the order of a list. A row's place in it is its **rank**.
class OrderedRows {
 public:
  OrderedRows(const Part& part, const PageWanted& wanted, Instant now)
      : chunk_(*part.chunk),
        ranking_(part.ranking.get()),
        order_(wanted.order),
        is_descending_(wanted.is_descending) {
    switch (order_) {
      case LinkOrder::age:
        misdated_ = size() - first_without(0, size(), [&](std::size_t row) {
                      return chunk_.created_at[row] <= latest_true_date(now);
                    });
        break;
      case LinkOrder::code: rows_ = chunk_.by_code; break;
      case LinkOrder::title: rows_ = chunk_.by_title; break;
      case LinkOrder::target: rows_ = chunk_.by_target; break;
      case LinkOrder::clicks:
      case LinkOrder::visits: rows_ = ranking_->rows; break;
    }
  }

  [[nodiscard]] std::size_t size() const { return chunk_.size(); }

  [[nodiscard]] Row row_at(std::size_t rank) const {
    const std::size_t place = rising(rank);
    if (order_ != LinkOrder::age) return rows_[place];
    return static_cast<Row>(place < misdated_ ? size() - misdated_ + place : place - misdated_);
  }

  [[nodiscard]] SortKey key_at(std::size_t rank) const {
    const Row row = row_at(rank);
    SortKey key{.created_at = chunk_.created_at[row], .id = chunk_.ids[row]};
    std::string buffer;
    switch (order_) {
      case LinkOrder::age: key.number = rising(rank) < misdated_ ? 0 : 1; break;
      case LinkOrder::code: key.text = chunk_.codes[row]; break;
      case LinkOrder::title:
      case LinkOrder::target: key.text = sorted_part(chunk_.read_texts(row, row, buffer), order_); break;
      case LinkOrder::clicks:
      case LinkOrder::visits: key.number = ranking_->count_at(rising(rank)); break;
    }
    return key;
  }

  [[nodiscard]] bool comes_before(const SortKey& a, const SortKey& b) const {
    return is_descending_ ? b < a : a < b;
  }

  /// Of the first row past a key, which is among the ranks from `first` up to `end`.
  [[nodiscard]] std::size_t rank_past(const SortKey& key, std::size_t first, std::size_t end) const {
    return first_without(first, end, [&](std::size_t rank) { return !comes_before(key, key_at(rank)); });
  }

 private:
  [[nodiscard]] std::size_t rising(std::size_t rank) const {
    return is_descending_ ? size() - 1 - rank : rank;
  }

  const Chunk& chunk_;
  const Ranking* ranking_;
  LinkOrder order_;
  bool is_descending_;
  /// In rising order. Empty for that of age, which is the chunk's own, but that its last rows may be
  /// misdated.
  std::span<const Row> rows_;
  std::size_t misdated_ = 0;
};

/// What is left of one part's share of a list.
struct Remainder {
  OrderedRows rows;
  Matches matches;
  std::size_t rank = 0;
  /// Of the row at `rank`.
  SortKey key;

  /// Moves on to a row that may match. False if there is none.
  bool find_candidate() {
    std::size_t next = rank;
    while (next < rows.size() && !matches.may_have(rows.row_at(next))) ++next;
    rank = next;
    if (rank < rows.size()) key = rows.key_at(rank);
    return rank < rows.size();
  }

  std::size_t count_matches(std::size_t end) {
    const RowSet& all = matches.all();
    std::size_t count = 0;
    for (std::size_t next = rank; next < end; ++next) count += all.has(rows.row_at(next)) ? 1 : 0;
    return count;
  }
};

/// Moves the remainders past `count` matches in all, by halving the ranks among which the last of those can
/// be.
void pass_over(std::deque<Remainder>& remainders, std::size_t count) {
  std::vector<std::size_t> ends;
  ends.reserve(remainders.size());
  for (const Remainder& one : remainders) ends.push_back(one.rows.size());
  while (count > 0) {
    std::size_t widest = 0;
    const auto width = [&](std::size_t i) { return ends[i] - remainders[i].rank; };
    for (std::size_t i = 0; i < ends.size(); ++i) widest = width(i) > width(widest) ? i : widest;
    if (ends.empty() || width(widest) == 0) return;

    const std::size_t middle = remainders[widest].rank + width(widest) / 2;
    const SortKey pivot = remainders[widest].rows.key_at(middle);
    std::vector<std::size_t> cuts;
    std::size_t through_pivot = 0;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      cuts.push_back(i == widest ? middle + 1
                                 : remainders[i].rows.rank_past(pivot, remainders[i].rank, ends[i]));
      through_pivot += remainders[i].count_matches(cuts.back());
    }
    if (through_pivot > count) {
      ends = std::move(cuts);
      ends[widest] = middle;
    } else {
      count -= through_pivot;
      for (std::size_t i = 0; i < ends.size(); ++i) remainders[i].rank = cuts[i];
    }
  }
}

void merge(std::deque<Remainder>& remainders, const PageWanted& wanted, Selection& page) {
  const auto is_later = [](const Remainder* a, const Remainder* b) {
    return a->rows.comes_before(b->key, a->key);
  };
  std::vector<Remainder*> heap;
  for (Remainder& one : remainders) {
    if (one.find_candidate()) heap.push_back(&one);
  }
  std::ranges::make_heap(heap, is_later);
  for (SortKey last; !heap.empty();) {
    std::ranges::pop_heap(heap, is_later);
    Remainder& next = *heap.back();
    // By age, the parts are gone through one after another, so the page says nothing of the way through one.
    const double share_done = wanted.order == LinkOrder::age
                                  ? 0
                                  : static_cast<double>(page.ids.size()) / static_cast<double>(wanted.limit);
    if (next.matches.has(next.rows.row_at(next.rank++), share_done)) {
      if (page.ids.size() == wanted.limit) {
        page.next_cursor = last.as_cursor();
        return;
      }
      last = std::move(next.key);
      page.ids.push_back(last.id);
    }
    if (next.find_candidate()) {
      std::ranges::push_heap(heap, is_later);
    } else {
      heap.pop_back();
    }
  }
}

}  // namespace

Result<std::optional<SortKey>> SortKey::from_cursor(std::string_view cursor) {
  if (cursor.empty()) return std::nullopt;
  const auto [id_digits, past_id] = cut(cursor, '.');
  const auto [time_digits, past_time] = cut(past_id, '.');
  const auto [digits, text] = cut(past_time, '.');
  const auto id = parse_integer<std::int64_t>(id_digits);
  const auto time = parse_integer<std::int64_t>(time_digits);
  const auto number = parse_integer<std::uint64_t>(digits);
  if (!id || *id <= 0 || !time || !number) return bad_cursor(cursor);
  return SortKey{*number, percent_decode(text), Instant(Milliseconds(*time)), static_cast<LinkId>(*id)};
}

std::string SortKey::as_cursor() const {
  return fmt::format("{}.{}.{}.{}", static_cast<std::uint64_t>(id), created_at.time_since_epoch().count(),
                     number, percent_encode(text, [](char c) { return c != '%'; }));
}

Result<Selection> select(const Parts& parts, const LinkFilter& filter, const PageWanted& wanted) {
  TRY_ASSIGN(const auto cursor, SortKey::from_cursor(wanted.cursor));
  Selection page;
  std::size_t total = 0;
  std::deque<Remainder> remainders;
  for (const Part& part : parts) {
    Matches matches(part, filter);
    if (matches.has_none()) continue;
    Remainder& one =
        remainders.emplace_back(Remainder{OrderedRows(part, wanted, filter.now), std::move(matches)});
    if (const std::optional<SortKey>& key = cursor) one.rank = one.rows.rank_past(*key, 0, one.rows.size());
    if (wanted.has_total) total += one.matches.all().count();
  }
  if (wanted.has_total) page.total = total;
  if (wanted.limit == 0) return page;
  pass_over(remainders, wanted.skip);
  merge(remainders, wanted, page);
  return page;
}

std::optional<std::string> cursor_after(LinkId link, const Parts& parts, const LinkFilter& filter,
                                        const PageWanted& wanted) {
  for (const Part& part : parts) {
    const std::optional<Row> row = part.chunk->row_of(link);
    if (!row || !part.alive->has(*row)) continue;
    const OrderedRows rows(part, wanted, filter.now);
    std::size_t rank = 0;
    while (rows.row_at(rank) != row) ++rank;
    return rows.key_at(rank).as_cursor();
  }
  return std::nullopt;
}

}  // namespace linnet::listing
