#include "backends/shards/slot_transfer.hpp"

#include "backends/postgres/links/claim_table.hpp"
#include "backends/shards/slot_rows.hpp"

namespace linnet::postgres {
namespace {

/// Some of the slots' rows, as of one moment.
struct Part {
  LinksById links;
  sql::ClaimMap claims;
  /// For a part that was read from `touched`: how many rows of that, and the last of them.
  std::size_t touches = 0;
  std::int64_t last_touch = 0;

  [[nodiscard]] bool empty() const { return links.empty() && claims.empty(); }
};

constexpr std::size_t touches_at_once = 500;

Part read_touched(Connection& connection, std::int64_t past) {
  Part part{.last_touch = past};
  std::vector<LinkId> ids;
  std::vector<ClaimKey> keys;
  const std::string sql =
      fmt::format("SELECT serial, link_id, {} FROM touched WHERE serial > ? ORDER BY serial LIMIT ?",
                  sql::claim_key_columns);
  for (Query rows = connection.query(sql, past, touches_at_once); rows.next(); ++part.touches) {
    part.last_touch = rows.read<std::int64_t>();
    if (rows.skip_null()) {
      keys.push_back(sql::read_claim_key(rows));
    } else {
      ids.push_back(rows.read<LinkId>());
    }
  }
  part.links = read_links(connection, ids);
  part.claims = read_claims(connection, keys);
  return part;
}

template <class Map>
auto keys_of(const Map& map) {
  std::vector<typename Map::key_type> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

void clear_claims(Session& shard, const SlotMask& slots) {
  for (Walk<ClaimKey> walk; !walk.is_over;) {
    sql::ClaimMap none;
    for (const ClaimKey& key :
         shard.read([&](Connection& connection) { return next_claims(connection, slots, walk); }))
      none.try_emplace(key);
    if (!none.empty()) shard.write([&](Connection& connection) { write_claims(connection, none); });
  }
}

class Transfer {
 public:
  Transfer(Session& from, Session& to, const SlotMask& slots, const ShowProgress& progress)
      : from_(from), to_(to), slots_(slots), progress_(progress) {}

  std::uint64_t run() {
    constexpr int most_passes = 4;
    from_.write([&](Connection& connection) {
      connection.execute("DELETE FROM touched");
      connection.execute("UPDATE shard SET giving = ?", Blob{slots_});
    });
    // The claims that an earlier run copied may have been erased or released since, and no pass would meet
    // them.
    clear_claims(to_, slots_);
    total_ = from_.count_links(slots_);
    for (int passes = 1; !pass(passes == 1 ? "Copying" : "Verifying"); ++passes) {
      if (passes == most_passes)
        throw Failure(
            fmt::format("what was copied to {} does not read back as it was written", name_of(to_.number())));
    }
    hand_over();
    return seen_;
  }

 private:
  /// Compares everything, and mends what differs. True if nothing did but what was written meanwhile.
  bool pass(std::string_view verb) {
    const std::string step = fmt::format("{} {} to {}", verb, name_of(from_.number()), name_of(to_.number()));
    bool is_clean = true;
    seen_ = 0;
    for (Walk<LinkId> walk; !walk.is_over;) {
      Part part = from_.read([&](Connection& connection) {
        return Part{read_links(connection, next_links(connection, slots_, walk))};
      });
      if (part.links.empty()) continue;
      seen_ += part.links.size();
      is_clean = copy_and_catch_up(std::move(part)) && is_clean;
      progress_(step, seen_, std::max(seen_, total_));
    }
    for (Walk<ClaimKey> walk; !walk.is_over;) {
      Part part = from_.read([&](Connection& connection) {
        return Part{.claims = read_claims(connection, next_claims(connection, slots_, walk))};
      });
      if (!part.empty()) is_clean = copy_and_catch_up(std::move(part)) && is_clean;
    }
    return is_clean;
  }

  bool copy_and_catch_up(Part part) {
    copy_differences(part);
    // Either database may drop a claim that is about to lapse, at any moment.
    const Instant soon = SystemClock().now() + std::chrono::minutes(10);
    std::erase_if(part.claims,
                  [&](const auto& entry) { return entry.second && entry.second->lapses_at < soon; });
    catch_up(part);
    return part.empty();
  }

  /// Leaves in the part what it had to write.
  void copy_differences(Part& part) {
    const Part there = copy_of(part);
    drop_equals(part, there);
    if (part.empty()) return;
    std::vector<Link> links;
    links.reserve(part.links.size());
    for (const auto& entry : part.links) links.push_back(entry.second);
    to_.write([&](Connection& connection) {
      put_links(connection, to_.table(), links);
      write_claims(connection, part.claims);
    });
  }

  Part copy_of(const Part& part) {
    if (part.empty()) return {};
    return to_.read([&](Connection& connection) {
      return Part{read_links(connection, keys_of(part.links)), read_claims(connection, keys_of(part.claims))};
    });
  }

  static void drop_equals(Part& part, const Part& other) {
    std::erase_if(part.links, [&](const auto& entry) {
      const auto same = other.links.find(entry.first);
      return same != other.links.end() && same->second == entry.second;
    });
    std::erase_if(part.claims,
                  [&](const auto& entry) { return other.claims.at(entry.first) == entry.second; });
  }

  /// Copies what has been written since the last time, and takes that out of `suspects`.
  void catch_up(Part& suspects) {
    for (bool has_more = true; has_more;) {
      Part part = from_.read([&](Connection& connection) { return read_touched(connection, last_touch_); });
      for (const auto& entry : part.links) suspects.links.erase(entry.first);
      for (const auto& entry : part.claims) suspects.claims.erase(entry.first);
      copy_differences(part);
      has_more = part.touches == touches_at_once;
      touches_to_drop_ += part.touches;
      last_touch_ = part.last_touch;
    }
    if (touches_to_drop_ < 10 * touches_at_once) return;
    touches_to_drop_ = 0;
    from_.write([&](Connection& connection) {
      connection.execute("DELETE FROM touched WHERE serial <= ?", last_touch_);
    });
  }

  void hand_over() {
    Part nothing;
    catch_up(nothing);
    SlotMap news = from_.slots();
    news.give(slots_, to_.number());
    from_.write([&](Connection& connection) {
      for (bool has_more = true; has_more;) {
        Part part = read_touched(connection, last_touch_);
        copy_differences(part);
        has_more = part.touches == touches_at_once;
        last_touch_ = part.last_touch;
      }
      connection.execute("UPDATE shard SET giving = NULL");
      connection.execute("DELETE FROM touched");
      or_throw(teach(connection, from_.table().identity(), news));
    });
    to_.learn(news);
  }

  Session& from_;
  Session& to_;
  const SlotMask& slots_;
  const ShowProgress& progress_;
  std::uint64_t total_ = 0;
  std::uint64_t seen_ = 0;
  std::int64_t last_touch_ = 0;
  std::size_t touches_to_drop_ = 0;
};

void require_on(Session& holder, const std::vector<const Link*>& links) {
  std::vector<LinkKey> keys;
  keys.reserve(links.size());
  for (const Link* const link : links) keys.push_back(holder.table().key_of(link->domain, link->code));
  const FoundLinks found =
      holder.read([&](Connection& connection) { return holder.table().find_all(connection, keys); });
  for (std::size_t i = 0; i < links.size(); ++i) {
    const std::optional<Link> there = found.links[i].value_or(std::nullopt);
    if (!there || there->id != links[i]->id || there->version < links[i]->version)
      throw Failure(fmt::format("the link {} is missing or older on {}, so its earlier copy was kept",
                                quote(links[i]->code.text()), name_of(holder.number())));
  }
}

}  // namespace

std::uint64_t transfer_slots(Session& from, Session& to, const SlotMask& slots,
                             const ShowProgress& progress) {
  return Transfer(from, to, slots, progress).run();
}

void clear_strays(Session& shard, const SlotMap& map, std::map<ShardNumber, Session>& sessions,
                  const ShowProgress& progress) {
  SlotMask strays = map.mask_of(shard.number());
  for (char& slot : strays) slot = static_cast<char>(slot == 0);
  const std::uint64_t total = shard.count_links(strays);
  std::uint64_t done = 0;
  for (Walk<LinkId> walk; !walk.is_over;) {
    const LinksById links = shard.read(
        [&](Connection& connection) { return read_links(connection, next_links(connection, strays, walk)); });
    if (links.empty()) continue;
    std::map<ShardNumber, std::vector<const Link*>> by_holder;
    std::vector<LinkId> ids;
    for (const auto& [id, link] : links) {
      by_holder[map[slot_of(shard.table().key_of(link.domain, link.code))]].push_back(&link);
      ids.push_back(id);
    }
    for (const auto& [holder, its] : by_holder) require_on(sessions.at(holder), its);
    shard.write([&](Connection& connection) { remove_links(connection, ids); });
    done += ids.size();
    progress("Clearing " + name_of(shard.number()), done, std::max(done, total));
  }
  clear_claims(shard, strays);
}

}  // namespace linnet::postgres
