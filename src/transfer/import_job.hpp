#pragma once

#include "transfer/cells/row_meaning.hpp"
#include "transfer/click_history.hpp"

namespace linnet::transfer {

/// One file's import, a step at a time. For one executor's thread, which its reading blocks.
class ImportJob {
 public:
  /// `takes_history` says whether the click store accepts clicks of long ago.
  ImportJob(ImportOrder order, LinkService& links, ClickStore& clicks, bool takes_history)
      : order_(std::move(order)), links_(links), clicks_(clicks), takes_history_(takes_history) {}

  /// Finds out what the file is.
  Result<> open(const Spool& file);
  /// False once all is done.
  Future<Result<bool>> step();

  [[nodiscard]] const ImportReport& report() const { return report_; }

 private:
  /// Where a link of a batch is from.
  struct Source {
    std::uint64_t row;
    std::pair<std::string, std::string> hosts;
  };

  DateOrder date_order();
  const ImportOrder::Place& place_of(const std::string& host);
  void add_row(const Row& row, std::vector<ImportedLink>& links, std::vector<Source>& sources);
  /// Leaves in Linnet's own totals only what was not counted here.
  Future<Result<>> discount(std::vector<ImportedLink>& links);
  void record(const Source& source, const ImportedLink& link, Result<Imported> answer);
  void fail(std::uint64_t row, Error error);
  void finish();

  ImportOrder order_;
  LinkService& links_;
  ClickStore& clicks_;
  bool takes_history_;
  /// The second stays at the start. The first is null once the links are in.
  std::unique_ptr<RowReader> rows_;
  std::unique_ptr<RowReader> start_;
  std::unique_ptr<ClickHistory> history_;
  std::optional<DateOrder> date_order_;
  std::map<std::string, ImportOrder::Place> places_;
  ImportedCodes earlier_codes_;
  std::uint64_t locked_ = 0;
  ImportReport report_;
};

}  // namespace linnet::transfer
