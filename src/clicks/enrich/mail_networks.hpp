#pragma once

#include "base/system/ip_address.hpp"

namespace linnet {

/// Whether an address is in a network of one of the companies whose scanners open the links in mail, with a
/// browser's user agent. People browse from those networks too. Any thread may call.
bool is_mail_network(const IpAddress& address);

}  // namespace linnet
