#include "backends/shards/claims.hpp"

#include "backends/postgres/links/answer_table.hpp"
#include "backends/sql/links/list_cursor.hpp"

namespace linnet::postgres {
namespace {

/// In a write on the shard that holds the key.
template <class T>
Future<Result<T>> write_under(ShardSet& shards, std::string_view key,
                              std::function<Result<T>(Connection&)> work) {
  const Slot slot = slot_of_answer(key);
  return shards.on_holder<T>(slot, [slot, work = std::move(work)](Shard& shard) {
    // The caller's copy of this function outlives the write.
    return shard.database().write(
        [slot, &work, identity = shard.identity()](Connection& connection) -> Result<T> {
          const Result<SlotMap> map = SlotsQuery(connection, identity).read();
          if (!map) return map.error();
          return (*map)[slot] == identity.number() ? work(connection) : misrouted();
        });
  });
}

}  // namespace

Future<Result<Claims>> claim(ShardSet& shards, CreateBatch batch, Claims proposals) {
  const std::string key = batch.idempotency_key;
  for (CreateItem& item : batch.items) item.new_link.reset();
  return write_under<Claims>(
      shards, key,
      [batch = std::move(batch), proposals = std::move(proposals)](Connection& connection) -> Result<Claims> {
        AnswerTable answers(connection);
        answers.ask_for(batch);
        Claims claims = proposals;
        for (std::size_t i = 0; i < claims.size(); ++i) {
          std::optional<Created>& one = claims[i];
          if (std::optional<sql::RecordedAnswer> recalled = answers.recall(batch, batch.items[i])) {
            if (recalled->fingerprint != batch.items[i].fingerprint) return sql::mismatch();
            recalled->created.is_replay = true;
            one = std::move(recalled->created);
          } else if (one) {
            answers.record(batch, batch.items[i], *one);
          }
        }
        answers.flush();
        return claims;
      });
}

Future<Result<bool>> swap_claim(ShardSet& shards, CreateBatch batch, LinkId expected, Link proposal) {
  const std::string key = batch.idempotency_key;
  return write_under<bool>(shards, key,
                           [batch = std::move(batch), expected,
                            proposal = std::move(proposal)](Connection& connection) -> Result<bool> {
                             AnswerTable answers(connection);
                             answers.ask_for(batch);
                             const auto recalled = answers.recall(batch, batch.items.front());
                             if ((recalled ? recalled->created.link.id : LinkId{}) != expected) return false;
                             answers.record(batch, batch.items.front(), {proposal});
                             answers.flush();
                             return true;
                           });
}

Future<Result<>> release_claims(ShardSet& shards, CallerId caller, std::string key,
                                std::vector<LinkId> links) {
  const std::string same_key = key;
  return write_under<Done>(shards, same_key,
                           [caller, key = std::move(key), links = std::move(links)](Connection& connection) {
                             connection.execute(
                                 "DELETE FROM create_answers WHERE caller_id = ? AND idempotency_key = ? AND "
                                 "id = ANY(string_to_array(?, ',')::bigint[])",
                                 caller, Blob{key}, sql::id_list(links));
                             return Result<>();
                           });
}

Future<std::vector<Result<StemHolder>>> claim_stems(ShardSet& shards, std::vector<Link> links,
                                                    Claimant claimant) {
  const LetterCase letter_case = shards.at_home().code_scheme().format.letter_case;
  std::vector<Slot> slots;
  slots.reserve(links.size());
  for (const Link& link : links) slots.push_back(slot_of(stem_of(link.key(letter_case)).value_or(LinkKey())));
  return shards.on_holders_of<StemHolder>(
      std::move(slots),
      [links = std::move(links), claimant](Shard& shard, const std::vector<std::size_t>& places) {
        return shard.claim_stems(items_at(links, places), claimant);
      });
}

}  // namespace linnet::postgres
