#include "clicks/enrich/mail_networks.hpp"

#include <algorithm>
#include <vector>

#include "base/text/text.hpp"
#include "embedded/mail_networks_txt.hpp"

namespace linnet {
namespace {

struct MailRange {
  decltype(IpAddress::bytes) first;
  decltype(IpAddress::bytes) last;
};

/// Each line has a range's first and last address. They are in rising order, and do not overlap.
std::vector<MailRange> load_mail_ranges() {
  std::vector<MailRange> ranges;
  for (const std::string_view line : split(trim(embedded::mail_networks_txt), '\n')) {
    const auto first = IpAddress::parse(cut(line, ' ').before);
    const auto last = IpAddress::parse(cut(line, ' ').after);
    if (first && last) ranges.push_back({first->bytes, last->bytes});
  }
  return ranges;
}

}  // namespace

bool is_mail_network(const IpAddress& address) {
  static const std::vector<MailRange> ranges = load_mail_ranges();
  const auto range = std::ranges::lower_bound(ranges, address.bytes, {}, &MailRange::last);
  return range != ranges.end() && range->first <= address.bytes;
}

}  // namespace linnet
