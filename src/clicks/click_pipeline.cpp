#include "clicks/click_pipeline.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "clicks/bots.hpp"

namespace linnet {
namespace {

using Counts = absl::flat_hash_map<std::pair<LinkId, bool>, Click>;

std::uint64_t weight_of(const std::vector<Click>& clicks) {
  std::uint64_t sum = 0;
  for (const Click& click : clicks) sum += click.weight;
  return sum;
}

void merge_into(Counts& counts, const Click& click) {
  const auto [merged, is_first] = counts.try_emplace({click.link, click.is_bot}, click);
  if (!is_first) merged->second.weight += click.weight;
}

}  // namespace

void ClickPipeline::Recorder::count_only(const Visit& visit) {
  const Click click{visit.link, visit.at, 1, is_bot(visit.user_agent)};
  const std::scoped_lock lock(overflow_mutex_);
  merge_into(overflow_, click);
}

void ClickPipeline::Recorder::call_for_draining() {
  has_called_ = true;
  pipeline_.thread_.post([this] { pipeline_.drain(*this); });
}

ClickPipeline::ClickPipeline(Outbox& outbox, ClickStore& store, const ClickOptions& options, const Log& log,
                             Metrics& metrics)
    : outbox_(outbox),
      store_(store),
      options_(options),
      log_(log),
      recorded_(
          metrics.counter("linnet_clicks_recorded_total", "Clicks committed to the outbox, bots' included.")),
      counted_(
          metrics.counter("linnet_clicks_counted_total", "Clicks added to the click store, bots' included.")),
      shed_(metrics.counter("linnet_clicks_shed_total", "Clicks that were counted without their detail.")),
      failures_(metrics.counter("linnet_click_failures_total",
                                "Writes that the outbox or the click store refused.")),
      thread_("clicks", 1) {
  thread_.post([this] { tick(); });
}

Result<> ClickPipeline::stop() {
  constexpr int attempts = 2;
  gate_.close();
  for (int i = 0; i < attempts; ++i) run_on(thread_, [this] { return commit_batch(); }).wait().wait();
  run_on(thread_, [this] { return fold_outbox(); }).wait().wait();
  const std::uint64_t lost =
      run_on(thread_, [this] { return weight_of(std::exchange(waiting_, {})); }).wait();
  if (lost > 0) return unavailable("{} clicks were lost, because the outbox could not be written.", lost);
  return Done{};
}

ClickPipeline::Recorder& ClickPipeline::add_recorder() {
  return *run_on(thread_, [this] { return &recorders_.emplace_back(*this); }).wait();
}

void ClickPipeline::tick() {
  const std::shared_ptr<Gate> pass = gate_.enter();
  if (!pass) return;
  thread_.post_after(options_.batch_interval, [this] { tick(); });
  if (std::exchange(is_committing_, true)) return;
  commit_batch().then(thread_, [this, pass](const auto&) {
    is_committing_ = false;
    if (std::chrono::steady_clock::now() < next_fold_ || std::exchange(is_folding_, true)) return;
    fold_outbox().then(thread_, [this, pass](const auto&) { is_folding_ = false; });
  });
}

void ClickPipeline::drain(Recorder& recorder) {
  recorder.ring_.drain([this](const Visit& visit) {
    waiting_.push_back({visit.link, visit.at, 1, is_bot_agent(visit.user_agent)});
  });
  recorder.has_called_ = false;

  Counts overflow;
  {
    const std::scoped_lock lock(recorder.overflow_mutex_);
    overflow.swap(recorder.overflow_);
  }
  for (const auto& [key, click] : overflow) {
    waiting_.push_back(click);
    shed_.add(static_cast<std::int64_t>(click.weight));
  }
  if (waiting_.size() > merged_ + options_.max_waiting) shed_detail();
}

bool ClickPipeline::is_bot_agent(std::string_view user_agent) {
  constexpr std::size_t most_agents = 20'000;
  if (bots_by_agent_.size() >= most_agents) bots_by_agent_.clear();
  const auto [known, is_new] = bots_by_agent_.try_emplace(quick_hash(user_agent));
  if (is_new) known->second = is_bot(user_agent);
  return known->second;
}

Future<Done> ClickPipeline::commit_batch() {
  for (Recorder& recorder : recorders_) drain(recorder);
  if (waiting_.empty()) co_return Done{};

  std::vector<Click> batch = std::exchange(waiting_, {});
  const std::size_t merged = std::exchange(merged_, 0);
  waiting_.reserve(batch.size());
  const Result<> appended = co_await outbox_.append(encode_batch(batch));
  if (appended) {
    recorded_.add(static_cast<std::int64_t>(weight_of(batch)));
    has_unfolded_ = true;
    co_return Done{};
  }
  failures_.add();
  if (warnings_.admit())
    log_.warning("Clicks are waiting in memory, and a stop would lose them. {}", appended.error().message);
  waiting_.insert(waiting_.begin(), batch.begin(), batch.end());
  merged_ += merged;
  co_return Done{};
}

void ClickPipeline::shed_detail() {
  Counts counts;
  for (const Click& click : waiting_) merge_into(counts, click);
  shed_.add(static_cast<std::int64_t>(waiting_.size() - merged_));
  waiting_.clear();
  for (const auto& [key, click] : counts) waiting_.push_back(click);
  merged_ = waiting_.size();
}

Future<Done> ClickPipeline::fold_outbox() {
  // A fold's cost depends mostly on how many links it touches. Resting for a multiple of its time makes
  // busier folds larger and each click cheaper, while a quiet server's clicks show at once.
  constexpr int rest_factor = 100;
  constexpr std::chrono::seconds longest_rest{2};
  const auto start = std::chrono::steady_clock::now();
  for (bool has_more = std::exchange(has_unfolded_, false); has_more;) {
    const Result<bool> folded = co_await fold_oldest();
    has_more = folded && *folded;
    if (folded) continue;
    has_unfolded_ = true;
    failures_.add();
    if (warnings_.admit()) log_.warning("Clicks are waiting in the outbox. {}", folded.error().message);
  }
  const auto end = std::chrono::steady_clock::now();
  next_fold_ = end + std::min<std::chrono::nanoseconds>((end - start) * rest_factor, longest_rest);
  co_return Done{};
}

Future<Result<bool>> ClickPipeline::fold_oldest() {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  auto shipment = co_await outbox_.oldest(most_bytes);
  if (!shipment) co_return shipment.error();
  if (shipment->batches.empty()) co_return false;

  const std::uint64_t last = shipment->batches.back().sequence;
  const bool has_more = shipment->has_more;
  const Result<std::uint64_t> folded = co_await store_.fold(std::move(*shipment));
  if (!folded) co_return folded.error();
  counted_.add(static_cast<std::int64_t>(*folded));
  const Result<> removed = co_await outbox_.remove_through(last);
  if (!removed) co_return removed.error();
  co_return has_more;
}

}  // namespace linnet
