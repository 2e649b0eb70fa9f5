#pragma once

#include <functional>

#include "backends/postgres/links/link_table.hpp"

namespace linnet::postgres {

/// A resharder's blocking connection to one database. Its functions throw Failure.
class Session {
 public:
  /// From now on, an earlier run can change nothing in this database.
  Session(const std::string& url, ShardIdentity identity, const CodeScheme& scheme, std::int64_t run);

  [[nodiscard]] ShardNumber number() const { return table_.identity().number(); }
  [[nodiscard]] const LinkTable& table() const { return table_; }

  /// Gives what `work` does. All that it reads is of one moment.
  template <class Work>
  auto read(const Work& work) {
    connection_.begin(sql::Access::scan);
    auto result = work(connection_);
    connection_.commit();
    return result;
  }

  /// Every node's writes to this database wait meanwhile.
  void write(const std::function<void(Connection&)>& work);

  SlotMap slots();
  void learn(const SlotMap& news);
  /// Tells of how many of its rows are in these slots: exactly, unless they are very many.
  std::uint64_t count_links(const SlotMask& slots);

 private:
  ServerConnection connection_;
  LinkTable table_;
  std::int64_t run_;
};

/// For a blocking caller, to whom an error is a Failure.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw Failure(result.error().message);
  return std::move(*result);
}

}  // namespace linnet::postgres
