#include "links/model/feed_position.hpp"

#include <algorithm>

#include "base/text/text.hpp"

namespace linnet {

FeedPosition FeedPosition::everywhere(FeedMark mark) {
  FeedPosition position;
  position.rest_ = mark;
  return position;
}

std::optional<FeedPosition> FeedPosition::parse(std::string_view text) {
  FeedPosition position;
  for (const std::string_view digits : split(text, ':')) {
    const auto mark = parse_integer<std::uint64_t>(digits);
    if (!mark) return std::nullopt;
    position.marks_.push_back(FeedMark{*mark});
  }
  return position;
}

void FeedPosition::set(std::size_t feed, FeedMark mark) {
  if (feed >= marks_.size()) marks_.resize(feed + 1, rest_);
  marks_[feed] = mark;
}

bool FeedPosition::covers(const FeedPosition& other) const {
  for (std::size_t feed = 0; feed <= std::max(marks_.size(), other.marks_.size()); ++feed) {
    if (mark(feed) < other.mark(feed)) return false;
  }
  return true;
}

bool FeedPosition::may_cover(const FeedPosition& other) const {
  for (std::size_t feed = 0; feed < marks_.size(); ++feed) {
    if (mark(feed) != FeedMark{} && mark(feed) < other.mark(feed)) return false;
  }
  return true;
}

void FeedPosition::reach(const FeedPosition& other) {
  for (std::size_t feed = 0; feed < std::max(marks_.size(), other.marks_.size()); ++feed)
    set(feed, std::max(mark(feed), other.mark(feed)));
  rest_ = std::max(rest_, other.rest_);
}

std::string FeedPosition::text() const {
  std::string text = std::to_string(static_cast<std::uint64_t>(mark()));
  for (std::size_t feed = 1; feed < marks_.size(); ++feed)
    text.append(1, ':').append(std::to_string(static_cast<std::uint64_t>(mark(feed))));
  return text;
}

}  // namespace linnet
