#include "backends/sql/links/stem_table.hpp"

#include "backends/sql/row_lists.hpp"

namespace linnet::sql {

void add_claim_in(Query& row, StemClaims& claims) {
  auto stem = row.read<std::string>();
  claims.emplace(std::move(stem), StemHolder{row.read<WorkspaceId>(), row.read<LinkId>()});
}

StemClaims read_stem_claims(Connection& connection, const std::vector<std::string>& stems) {
  StemClaims claims;
  for_rows_of(connection, "SELECT stem, workspace_id, link_id FROM stems WHERE stem IN ({})", stems,
              [&](Query& row) { add_claim_in(row, claims); });
  return claims;
}

void write_stem_claim(Connection& connection, const std::string& stem, const StemHolder& holder) {
  connection.execute("INSERT INTO stems VALUES (?, ?, ?) ON CONFLICT DO NOTHING", stem, holder.workspace,
                     holder.link);
}

Result<StemHolders> read_stem_holders(Connection& connection, const LinkTable& table,
                                      const std::vector<LinkKey>& stems, Claimant claimant) {
  const Result<Links> links = table.find_all_held(connection, stems);
  if (!links) return links.error();
  std::vector<std::string> names(stems.size());
  std::ranges::transform(stems, names.begin(), &LinkKey::code);
  const StemClaims claims = read_stem_claims(connection, names);
  StemHolders holders(stems.size());
  for (std::size_t i = 0; i < stems.size(); ++i) {
    if (const std::optional<Link>& link = (*links)[i]; link && claimant == Claimant::new_link)
      holders[i] = StemHolder::of(*link);
    if (const auto claim = claims.find(names[i]); claim != claims.end()) holders[i] = claim->second;
  }
  return holders;
}

Result<std::vector<StemHolder>> claim_stems(Connection& connection, const LinkTable& table,
                                            const std::vector<Link>& links, Claimant claimant) {
  std::vector<LinkKey> stems;
  stems.reserve(links.size());
  for (const Link& link : links)
    stems.push_back(stem_of(table.key_of(link.domain, link.code)).value_or(LinkKey()));
  const Result<StemHolders> earlier = read_stem_holders(connection, table, stems, claimant);
  if (!earlier) return earlier.error();

  StemClaims made;
  std::vector<StemHolder> holders;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const StemHolder own = StemHolder::of(links[i]);
    const StemHolder holder = made.emplace(stems[i].code, (*earlier)[i].value_or(own)).first->second;
    if (holder.admits(links[i])) write_stem_claim(connection, stems[i].code, own);
    holders.push_back(holder);
  }
  return holders;
}

}  // namespace linnet::sql
