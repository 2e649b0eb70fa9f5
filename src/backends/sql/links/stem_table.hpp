#pragma once

// The table `stems`, which has the claims of the links whose names extend their stem. A link whose name is
// the stem holds it unless there is one. A claim never changes. Everything here runs inside a transaction.

#include <map>

#include "backends/sql/links/link_table.hpp"

namespace linnet::sql {

/// By stem.
using StemClaims = std::map<std::string, StemHolder>;

/// Takes rows of a stem, a workspace and a link.
void add_claim_in(Query& row, StemClaims& claims);
/// Those of the stems that have one.
StemClaims read_stem_claims(Connection& connection, const std::vector<std::string>& stems);
/// An earlier claim on the stem stays.
void write_stem_claim(Connection& connection, const std::string& stem, const StemHolder& holder);

/// LinkStore::stem_holders.
Result<StemHolders> read_stem_holders(Connection& connection, const LinkTable& table,
                                      const std::vector<LinkKey>& stems,
                                      Claimant claimant = Claimant::new_link);
/// LinkStore::claim_stems.
Result<std::vector<StemHolder>> claim_stems(Connection& connection, const LinkTable& table,
                                            const std::vector<Link>& links, Claimant claimant);

}  // namespace linnet::sql
