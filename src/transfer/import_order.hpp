#pragma once

#include "links/link_service.hpp"
#include "transfer/cells/dates.hpp"
#include "transfer/row.hpp"

namespace linnet::transfer {

/// Who wants a file imported, and how. Its functions may be called from any thread.
struct ImportOrder {
  /// With no items.
  ImportCall call;
  Calendar calendar;
  DateOrder date_order = DateOrder::unknown;
  ColumnMap columns;

  struct Place {
    DomainId domain;
    std::string host;
    bool takes_codes = true;
  };
  /// Where the links of a host go. The host may be empty.
  std::function<Place(const std::string& host)> place_of;
  /// Fails once the caller may no longer go on.
  std::function<Result<>()> check_access;
};

struct ImportReport {
  /// Of the errors that are listed, and of the links in the preview.
  static constexpr std::size_t most_errors = 1000;
  static constexpr std::size_t most_shown = 20;

  Layout layout;
  std::uint64_t created = 0;
  std::uint64_t updated = 0;
  std::uint64_t unchanged = 0;
  std::uint64_t failed = 0;
  std::vector<std::pair<std::uint64_t, Error>> errors;
  std::vector<std::pair<std::uint64_t, Imported>> preview;
  /// How many links went from each host to which.
  std::map<std::pair<std::string, std::string>, std::uint64_t> domains;
  std::vector<std::string> notes;
  /// From 0 to 1.
  double progress = 0;
  /// Absent while it runs. The links that were counted are there even if it failed.
  std::optional<Result<>> outcome;
};

}  // namespace linnet::transfer
