#include "app/wiring/feed_bookmark.hpp"

#include "base/system/file.hpp"
#include "base/text/text.hpp"

namespace linnet {

Result<std::unique_ptr<FeedBookmark>> FeedBookmark::open(const std::string& path, ChangeFeed& store) {
  // Positions are near the time in microseconds, so a far greater number is damage.
  const auto most = static_cast<std::uint64_t>(SystemClock().now().time_since_epoch().count()) * 2000;
  FeedPosition noted = FeedPosition::parse(trim(read_text_file(path).value_or(""))).value_or(FeedPosition());
  if (!FeedPosition::everywhere(FeedMark{most}).covers(noted)) noted = {};
  if (noted != FeedPosition()) {
    TRY(store.read_feed(noted, 1).wait());
  }
  return std::make_unique<FeedBookmark>(path, store, std::move(noted));
}

FeedBookmark::FeedBookmark(std::string path, ChangeFeed& store, FeedPosition noted)
    : path_(std::move(path)), store_(store), noted_(std::move(noted)) {
  timer_.emplace("bookmark", Seconds(5), [this] { return note(); });
}

FeedBookmark::~FeedBookmark() {
  timer_.reset();
  std::ignore = note().wait();
}

Future<Result<bool>> FeedBookmark::note() {
  const Result<FeedPosition> end = co_await store_.feed_end();
  // A shard that was down at the start has yet to be shown.
  if (end && !end->may_cover(noted_)) std::ignore = co_await store_.read_feed(noted_, 1);
  if (!end || noted_.covers(*end)) co_return false;
  FeedPosition furthest = noted_;
  furthest.reach(*end);
  if (write_secret_file(path_, furthest.text() + '\n')) noted_ = std::move(furthest);
  co_return false;
}

}  // namespace linnet
