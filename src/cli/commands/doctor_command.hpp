#pragma once

#include "cli/api_client.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// Prints what a running server's checks find. Fails if one is a fault, or if there is no answer.
Exit run_doctor(const ClientFlags& flags);

/// The API's answer about a domain's DNS and certificate, for a person.
std::string domain_status_table(const Json& status);

}  // namespace linnet::cli
