#pragma once

#include "transfer/cells/dates.hpp"
#include "transfer/row.hpp"
#include "usecases/imports/import_links.hpp"

namespace linnet {

/// Who wants a file imported, and how.
struct ImportOrder {
  CallContext call;
  ImportOptions options;
  Calendar calendar;
  transfer::DateOrder date_order = transfer::DateOrder::unknown;
  transfer::ColumnMap columns;
  /// Where the links go whose host is none of the caller's domains.
  DomainId domain = default_domain;
  /// Where the links of certain hosts go instead, by `host_key`.
  std::map<std::string, DomainId> domain_map;
};

/// A host as a file or a user spelt it, in the one spelling that `domain_map` has.
std::string host_key(std::string_view host);

struct ImportReport {
  /// Of the errors that are listed, and of the links in the preview.
  static constexpr std::size_t most_errors = 1000;
  static constexpr std::size_t most_shown = 20;

  transfer::Layout layout;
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

}  // namespace linnet
