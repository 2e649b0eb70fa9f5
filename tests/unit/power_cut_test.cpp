// Runs one life of the embedded stores for each step of its I/O, fails that step, and compares what is there
// afterwards with what was acknowledged.

#include <gtest/gtest.h>

#include <set>

#include "backends/sqlite/connection.hpp"
#include "support/clicks.hpp"
#include "support/fickle_disk.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

std::optional<std::string> integrity_of(const std::string& path) {
  return sqlite::FileConnection(path).single<std::string>("PRAGMA integrity_check");
}

/// As SQLite does by itself once its log is long.
void checkpoint(const std::string& path) try {
  sqlite::FileConnection(path).run_script("PRAGMA wal_checkpoint");
} catch (const sqlite::Failure&) {  // NOLINT(bugprone-empty-catch): the disk's fault is the point.
}

/// Uses a link store, and knows what each link may be: as it was last acknowledged, or as a later write that
/// failed would have made it.
class LinksLife {
 public:
  explicit LinksLife(Scratch& scratch) : scratch_(scratch) {}

  void live() {
    if (!open()) return;
    create("plain", 1);
    create("bulk", 6);
    edit("bulk-1", [](Link& link) { link.target = TargetUrl::trusted("https://example.com/edited"); });
    checkpoint(path_);
    create("later", 2);
    edit("bulk-2", [](Link& link) { link.lifecycle.is_deleted = true; });
    std::ignore = store_->erase({.creator = CallerId{7}, .past = LinkId{1000}}, {admin.id}).wait();
    edit("bulk-1", [](Link& link) { link.lifecycle.state = LinkState::banned; });
    if (!open()) return;
    create("last", 1);
    for (const auto& [name, record] : records_) {
      // An outage may hide a link, but never says that it is not there.
      const auto found = store_->find({record.key}).wait();
      EXPECT_TRUE(!found || std::ranges::count(record.may_be, found->front()) > 0) << name;
    }
  }

  void end() { store_.reset(); }

  void check() {
    store_ = open_sqlite(scratch_);
    EXPECT_EQ(integrity_of(path_), "ok");
    EXPECT_GE(must(store_->lease_ids(1)).first, next_id_);
    std::size_t versions = 0;
    for (const auto& [name, record] : records_) {
      const std::optional<Link> link = find(*store_, record.key);
      EXPECT_GT(std::ranges::count(record.may_be, link), 0) << name;
      versions += link ? link->version : 0;
    }
    EXPECT_EQ(must(store_->read_feed({}, 1000)).changes.size(), versions);
    EXPECT_EQ(must(store_->audit({first_workspace})).size(), versions);
    for (const CreateBatch& batch : batches_) check_retry(batch);
  }

 private:
  struct Record {
    LinkKey key;
    std::vector<std::optional<Link>> may_be{std::nullopt};

    void note(const Link& link, bool is_acknowledged) {
      if (is_acknowledged) may_be.clear();
      may_be.emplace_back(link);
    }
  };

  /// An operator tries a start twice.
  bool open() {
    store_.reset();
    for (int tries = 0; tries < 2 && !store_; ++tries) {
      if (auto opened = sqlite::open_main_stores({path_, CodeFormat()}, scratch_.log, scratch_.metrics))
        store_ = std::move(opened->links);
    }
    return store_ != nullptr;
  }

  /// Every second link has an alias.
  void create(const std::string& name, std::uint32_t count) {
    const Result<IdBlock> ids = store_->lease_ids(count).wait();
    if (!ids) return;
    EXPECT_GE(ids->first, std::exchange(next_id_, ids->end));
    CreateBatch& batch = batches_.emplace_back(admin.id, name, scratch_.clock.now());
    for (std::uint32_t i = 0; i < count; ++i) {
      const LinkId id{ids->first + i};
      const std::string alias = fmt::format("{}-{}", name, i);
      const Link link{
          .id = id,
          .domain = default_domain,
          .workspace = first_workspace,
          .creator = admin.id,
          .code = i % 2 == 1 ? Code::trusted(alias) : CounterCodes(store_->code_scheme()).code_of(id),
          .target = TargetUrl::trusted("https://example.com/" + alias + std::string(700, 'x'))};
      batch.items.push_back({i, alias, NewLink{link, i % 2 == 1}});
    }
    const bool is_acknowledged = store_->create(batch).wait().has_value();
    for (const CreateItem& item : batch.items) {
      const Link link = must(item.new_link).link;
      records_.try_emplace(item.fingerprint, key(link)).first->second.note(link, is_acknowledged);
    }
  }

  void edit(const std::string& name, const std::function<void(Link&)>& change) {
    const auto record = records_.find(name);
    if (record == records_.end()) return;
    std::optional<Link> made;
    const auto work = [&](Link link) -> Result<Link> {
      change(link);
      ++made.emplace(link).version;
      return link;
    };
    const bool is_acknowledged = store_->edit(record->second.key, {admin.id}, work).wait().has_value();
    if (made) record->second.note(*made, is_acknowledged);
  }

  /// A call is there whole, with its idempotency records, or not at all.
  void check_retry(const CreateBatch& batch) {
    const bool is_there = find(*store_, records_.at(batch.items.front().fingerprint).key).has_value();
    const auto answers = must(store_->create(batch));
    for (const CreateItem& item : batch.items) {
      const Created answer = must(answers.at(item.position));
      EXPECT_EQ(answer.is_replay, is_there) << item.fingerprint;
      EXPECT_EQ(answer.link, must(item.new_link).link);
    }
  }

  Scratch& scratch_;
  std::string path_ = scratch_.path("links.db");
  std::unique_ptr<LinkStore> store_;
  std::map<std::string, Record> records_;
  std::vector<CreateBatch> batches_;
  std::uint64_t next_id_ = 0;
};

/// Takes batches through the outbox into the click store. Each batch has a link of its own.
class ClicksLife {
 public:
  explicit ClicksLife(Scratch& scratch) : scratch_(scratch) {}

  void live() {
    if (!open()) return;
    append(1);
    append(2);
    ship();
    append(3);
    checkpoint(scratch_.path("outbox.db"));
    ship();
    std::ignore = store_->tidy({}, scratch_.clock.now() + Days(40)).wait();
    checkpoint(scratch_.path("clicks.db"));
    append(4);
  }

  void end() {
    store_.reset();
    outbox_.reset();
  }

  void check() {
    ASSERT_TRUE(open());
    EXPECT_EQ(integrity_of(scratch_.path("clicks.db")), "ok");
    EXPECT_EQ(integrity_of(scratch_.path("outbox.db")), "ok");
    ship();
    for (std::uint64_t link = 1; link <= 4; ++link) {
      const std::uint64_t total = must(store_->totals({LinkId{link}})).front().clicks;
      EXPECT_TRUE(total == clicks_each || (total == 0 && !folded_.contains(LinkId{link}))) << link;
      EXPECT_EQ(stats_of(*store_, Scope::of(link_ref(link))).totals.clicks, total);
    }
  }

 private:
  static constexpr std::uint64_t clicks_each = 20;

  bool open() {
    auto store = sqlite::open_click_store(scratch_.path("clicks.db"), scratch_.log, scratch_.metrics);
    auto outbox = sqlite::open_outbox(scratch_.path("outbox.db"), scratch_.log, scratch_.metrics);
    if (!store || !outbox) return false;
    store_ = std::move(*store);
    outbox_ = std::move(*outbox);
    return true;
  }

  void append(std::uint64_t link) {
    ClickBatch batch;
    batch.clicks.assign(clicks_each, {link_ref(link), scratch_.clock.now()});
    std::ignore = outbox_->append(batch.encode(), UINT64_MAX).wait();
  }

  void ship() {
    const Result<Shipment> shipment = outbox_->oldest(SIZE_MAX).wait();
    if (!shipment || shipment->batches.empty() || !store_->fold(*shipment).wait()) return;
    ClickBatch all;
    for (const Shipment::Batch& batch : shipment->batches) must(all.append(batch.bytes));
    for (const Click& click : all.clicks) folded_.insert(click.link.id);
    std::ignore = outbox_->remove_through(shipment->batches.back().sequence).wait();
  }

  Scratch& scratch_;
  std::unique_ptr<ClickStore> store_;
  std::unique_ptr<Outbox> outbox_;
  std::set<LinkId> folded_;
};

class PowerCut : public testing::TestWithParam<FickleDisk::Fault> {
 protected:
  /// Every step if TEST_EVERY_STEP is set, and otherwise one in seven.
  template <class Life>
  void fail_each_step() {
    const int stride = std::getenv("TEST_EVERY_STEP") != nullptr ? 1 : 7;  // NOLINT(concurrency-mt-unsafe)
    int step = 0;
    for (bool has_failed = true; has_failed && !HasFailure(); step += stride) {
      SCOPED_TRACE(fmt::format("step {}", step));
      Scratch scratch;
      FickleDisk disk(GetParam(), step);
      Life life(scratch);
      life.live();
      has_failed = disk.has_failed();
      disk.cut_power();
      life.end();
      disk.restore_power();
      life.check();
    }
    RecordProperty("steps", step);
    EXPECT_GT(step, 100);
  }
};

TEST_P(PowerCut, LosesNoAcknowledgedLink) { fail_each_step<LinksLife>(); }

TEST_P(PowerCut, LosesNoFoldedClickAndCountsNoneTwice) { fail_each_step<ClicksLife>(); }

INSTANTIATE_TEST_SUITE_P(Faults, PowerCut,
                         testing::Values(FickleDisk::Fault::power_cut, FickleDisk::Fault::tearing_cut,
                                         FickleDisk::Fault::hiccup));

}  // namespace
}  // namespace linnet::test
