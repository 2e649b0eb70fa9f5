#pragma once

#include "clicks/stats/calendar.hpp"
#include "transfer/cells/dates.hpp"
#include "transfer/imported_link.hpp"
#include "transfer/row.hpp"

namespace linnet::transfer {

/// A link of a row, and the host that it had. That is empty if the row names none.
struct Arrival {
  ImportedLink link;
  std::string host;
};

/// What a row says. It is more than one link if it has more short URLs, and then the first has its clicks.
Result<std::vector<Arrival>> read_row(const Cells& cells, const Layout& layout, const Calendar& calendar,
                                      const OwnLink& own_link, const std::function<DateOrder()>& date_order);

}  // namespace linnet::transfer
