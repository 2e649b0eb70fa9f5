#include "clicks/capture/click_pipeline.hpp"

#include "base/system/memory.hpp"
#include "clicks/enrich/bots.hpp"

namespace linnet {

void ClickPipeline::Recorder::count_only(const Visit& visit) {
  if (visit.is_miss()) return;
  const std::string_view agent = visit.user_agent.substr(0, ClickRing::max_text_bytes);
  const Click click{visit.link, visit.at, 1, {}, calls_itself_a_bot(agent)};
  const std::scoped_lock lock(overflow_mutex_);
  overflow_.add(click);
}

void ClickPipeline::Recorder::call_for_draining() {
  has_called_ = true;
  pipeline_.thread_.post([this] { pipeline_.drain(*this); });
}

ClickBatch ClickPipeline::Recorder::take_overflow() {
  std::unique_lock lock(overflow_mutex_);
  BareCounts taken = std::exchange(overflow_, {});
  lock.unlock();
  return taken.take();
}

ClickPipeline::ClickPipeline(Outbox& outbox, ClickStore& store, ClickOptions options, VisitorRules rules,
                             Observer observer, const Clock& clock, const Log& log, Metrics& metrics)
    : options_(std::move(options)),
      clock_(clock),
      observer_(std::move(observer)),
      is_ready_(metrics.gauge("linnet_click_rules_ready", "1 once the rules for user agents are loaded.")),
      early_visits_(options_.ring_bytes * 8),
      keys_(store),
      writer_(outbox, options_, log, metrics),
      folder_(outbox, store, options_, clock, log, metrics),
      thread_("clicks", 1),
      loader_("click-rules", 1) {
  run_on(thread_, [&] {
    start(std::move(rules)).then(thread_, [pass = gate_.enter()](const auto&) {});
    tick();
    return Done{};
  }).wait();
}

Future<Done> ClickPipeline::start(VisitorRules rules) {
  const auto loading = run_on(loader_, [this] {
    // Waits a moment, so that on a single core the rest of the server's start-up goes first.
    std::this_thread::sleep_for(options_.batch_interval / 8);
    agents_ = std::make_shared<const AgentRules>(AgentRules::load());
    return_free_memory();
    return agents_;
  });
  rules.agents = co_await loading;
  BatchBuilder& builder = builder_.emplace(std::move(rules), keys_);
  if (early_visits_) early_visits_->drain([&](const Visit& visit) { builder.add(visit); });
  early_visits_.reset();
  is_ready_.set(1);
  co_return Done{};
}

Result<> ClickPipeline::stop() {
  live_.close();
  gate_.close();
  // The last batch goes to the outbox before anything waits for the click store, which may be stalled.
  run_on(thread_,
         [this] {
           seal_batch();
           return store_batches(true);
         })
      .wait()
      .wait();
  store_gate_.close();
  return run_on(thread_, [this] { return store_last_batches(); }).wait().wait();
}

Future<AgentKind> ClickPipeline::kind_of(std::string user_agent) {
  user_agent.resize(std::min(user_agent.size(), ClickRing::max_text_bytes));
  return run_on(loader_, [this, user_agent = std::move(user_agent)] {
    return agents_ ? agents_->kind_of(user_agent) : AgentKind::bot;
  });
}

ClickPipeline::Recorder& ClickPipeline::add_recorder() {
  return *run_on(thread_, [this] { return &recorders_.emplace_back(*this); }).wait();
}

template <class Work>
void ClickPipeline::run_alone(Gate& gate, bool& is_running, const Work& work) {
  Gate::Pass pass = gate.enter();
  if (!pass || std::exchange(is_running, true)) return;
  work().then(thread_, [&is_running, pass = std::move(pass)](const auto&) { is_running = false; });
}

void ClickPipeline::tick() {
  const Gate::Pass pass = gate_.enter();
  if (!pass) return;
  thread_.post_after(options_.batch_interval, [this] { tick(); });
  seal_batch();
  folder_.measure_lag();
  run_alone(store_gate_, is_renewing_, [this] { return keys_.renew(clock_); });
  run_alone(gate_, is_writing_, [this] { return store_batches(false); });
}

void ClickPipeline::drain(Recorder& recorder) {
  const auto use = [&](const Visit& visit) {
    if (!visit.is_miss()) sole_address_.note(visit);
    if (builder_) {
      builder_->add(visit);
    } else if (!early_visits_ || !early_visits_->push(visit)) {
      recorder.count_only(visit);
    }
  };
  recorder.ring_.drain(use, [&](const IpAddress& address) {
    if (builder_) builder_->expect(address);
  });
  recorder.has_called_ = false;
}

void ClickPipeline::seal_batch() {
  for (Recorder& recorder : recorders_) {
    drain(recorder);
    writer_.shed(recorder.take_overflow(), "they come faster than they can be read");
  }
  if (!builder_) return;
  writer_.add(builder_->batch());
  live_.publish(builder_->batch());
  if (observer_) observer_(builder_->batch());
  builder_->start_batch();
}

Future<Done> ClickPipeline::store_batches(bool is_last) {
  const std::optional<std::uint64_t> written = co_await writer_.flush(is_last);
  if (written) folder_.notify(*written > 0);
  if (!is_last) run_alone(store_gate_, is_folding_, [this] { return folder_.work(); });
  co_return Done{};
}

Future<Result<>> ClickPipeline::store_last_batches() {
  co_await folder_.finish();
  // Folding may have made room for what a full disk refused.
  co_await store_batches(true);
  if (const std::uint64_t lost = writer_.abandon(); lost > 0)
    co_return unavailable("{} clicks were lost, because the outbox could not be written.", lost);
  co_return Done{};
}

}  // namespace linnet
