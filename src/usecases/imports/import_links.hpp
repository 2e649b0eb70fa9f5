#pragma once

#include "transfer/imported_link.hpp"
#include "usecases/links/store_new_links.hpp"

namespace linnet {

/// The hashes of the codes that earlier calls of one import have had, and of their targets.
using ImportedCodes = absl::flat_hash_map<std::uint64_t, std::uint32_t>;

/// How the links of one import are taken.
struct ImportOptions {
  /// Nothing is stored, and nothing counts against a limit.
  bool is_dry_run = false;
  /// If not, a link that is here already stays as it is.
  bool updates = false;
  /// An admin vouches for the targets, wherever their hosts are.
  bool trusts_targets = false;
};

/// The link that a URL names, if it is one of this service's short URLs.
std::optional<LinkName> own_link(const CallContext& call, const WebUrl& url);

struct Imported {
  enum class Outcome : std::uint8_t { created, updated, unchanged };

  Outcome outcome;
  Link link;
};

/// Takes in links that were made elsewhere, under the rules for new links where those apply.
class ImportLinks {
 public:
  ImportLinks(const LinkPolicy& policy, LinkReader& links, NameClaims& claims, StoreNewLinks& storing,
              LinkNames& names, SafetyChecker& safety, const Clock& clock)
      : policy_(policy),
        links_(links),
        claims_(claims),
        storing_(storing),
        names_(names),
        safety_(safety),
        clock_(clock) {}

  /// Refuses options that the caller may not use.
  static Result<> admit(const CallContext& call, const ImportOptions& options);

  /// Answers each item in order. Only an outage fails the whole call. `earlier_codes` is for when the store
  /// cannot tell that a code came twice: it is added to, and may be null. The arguments must outlive the
  /// answer.
  Future<Result<std::vector<Result<Imported>>>> take(const CallContext& call, ImportOptions options,
                                                     std::span<const ImportedLink> items,
                                                     ImportedCodes* earlier_codes);

 private:
  class Batch;

  const LinkPolicy& policy_;
  LinkReader& links_;
  NameClaims& claims_;
  StoreNewLinks& storing_;
  LinkNames& names_;
  SafetyChecker& safety_;
  const Clock& clock_;
};

}  // namespace linnet
