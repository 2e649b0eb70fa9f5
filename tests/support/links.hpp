#pragma once

#include "backends/sqlite/stores.hpp"
#include "links/codes/counter_codes.hpp"
#include "support/scratch.hpp"

namespace linnet::test {

inline constexpr Caller admin{CallerId{1}, first_workspace, true};

inline std::unique_ptr<LinkStore> open_sqlite(Scratch& scratch, const CodeFormat& format = {},
                                              std::uint64_t feed_length = 10'000) {
  return must(sqlite::open_main_stores({scratch.path("links.db"), format, feed_length}, scratch.log,
                                       scratch.metrics))
      .links;
}

/// With a fresh id, and the generated code for it unless it is given an alias.
inline NewLink draft(LinkStore& store, const std::string& target, const std::string& alias = "") {
  const LinkId id{must(store.lease_ids(1)).first};
  return {{.id = id,
           .domain = default_domain,
           .workspace = first_workspace,
           .creator = admin.id,
           .code = alias.empty() ? CounterCodes(store.code_scheme()).code_of(id) : Code::trusted(alias),
           .target = TargetUrl::trusted(target)},
          !alias.empty()};
}

inline CreateBatch batch_of(const NewLink& link) { return {.items = {{0, "", link}}}; }

inline std::optional<Created> try_add(LinkStore& store, const NewLink& link) {
  return must(store.create(batch_of(link))).front();
}

inline Link add(LinkStore& store, const NewLink& link) { return must(try_add(store, link)).link; }

inline LinkKey key(const std::string& code) { return {default_domain, code}; }
inline LinkKey key(const Link& link) { return {link.domain, link.code.text()}; }

inline std::optional<Link> find(LinkStore& store, const LinkKey& wanted) {
  return must(store.find({wanted})).front();
}

/// The first workspace's rows, oldest first.
inline std::vector<Link> rows_of(LinkStore& store) {
  return must(store.by_age({.workspace = first_workspace, .past = {Instant::min()}, .limit = 10'000}));
}

template <class Edit>
Link change(LinkStore& store, const LinkKey& wanted, const Edit& edit) {
  return must(must(store.edit(wanted, {admin.id}, [&](Link link) -> Result<Link> {
    edit(link);
    return link;
  })));
}

inline Link retarget(LinkStore& store, const LinkKey& wanted, const std::string& target) {
  return change(store, wanted, [&](Link& link) { link.target = TargetUrl::trusted(target); });
}

}  // namespace linnet::test
