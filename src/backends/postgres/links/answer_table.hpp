#pragma once

#include <map>

#include "backends/postgres/client/columns.hpp"
#include "backends/sql/links/create_transaction.hpp"

namespace linnet::postgres {

/// The rows of `create_answers`, for one transaction. It reads in one round trip, and keeps its writes until
/// `flush`.
class AnswerTable {
 public:
  explicit AnswerTable(Connection& connection) : connection_(connection) {}

  /// Call for every batch with a key before any other function. The batch must outlive the table.
  void ask_for(const CreateBatch& batch);

  std::optional<sql::RecordedAnswer> recall(const CreateBatch& batch, const CreateItem& item);
  /// In place of any that was there.
  void record(const CreateBatch& batch, const CreateItem& item, const Created& created);
  void flush();

 private:
  using Place = std::tuple<CallerId, std::string, std::uint32_t>;

  void read_asked();

  Connection& connection_;
  std::vector<std::pair<const CreateBatch*, Query>> asked_;
  std::map<Place, sql::RecordedAnswer> answers_;
  /// With the time of each.
  std::map<Place, Instant> recorded_;
};

}  // namespace linnet::postgres
