#pragma once

#include "base/crypto/passwords.hpp"
#include "links/fields/link_details.hpp"
#include "usecases/links/store_new_links.hpp"

namespace linnet {

/// One link that a caller asks for.
struct LinkRequest {
  DomainId domain = default_domain;
  std::optional<std::string> alias;
  LinkDetails details;
  bool reuse_existing = false;
  /// The details have another link's hash, and not a password as it was typed.
  bool has_copied_password = false;
};

struct CreateOrder {
  /// An item that could not be read takes its place as an error.
  std::vector<Result<LinkRequest>> items;
  /// Empty if there is none.
  std::string idempotency_key;
  /// With an idempotency key: a digest of each item, by which a repeat is known.
  std::vector<std::string> fingerprints;
  /// A solved challenge, or empty.
  std::string proof;
};

/// Creates links, under the domain's alias policy, the limits and the safety checks.
class CreateLinks {
 public:
  CreateLinks(const LinkPolicy& policy, StoreNewLinks& storing, LinkNames& names, SafetyChecker& safety,
              Passwords& passwords, const Clock& clock, Metrics& metrics);

  /// Answers each item in order. Only an outage, a missing challenge or a misused idempotency key fails the
  /// whole call.
  Future<Result<CreateAnswers>> create(const CallContext& call, CreateOrder order);
  Future<Result<Created>> create_one(const CallContext& call, LinkRequest request);

 private:
  [[nodiscard]] Result<NewLink> draft(const CallContext& call, LinkRequest&& request, Instant now) const;
  /// Gives each draft its state, or puts a refusal in its place. Answers with the reason for each one's
  /// state.
  Future<Result<std::vector<std::string>>> check_safety(const CallContext& call, std::string proof,
                                                        std::vector<Result<NewLink>>& drafts);
  Future<Result<>> vet_aliases(const CallContext& call, std::vector<Result<NewLink>>& drafts);
  Future<Result<>> hash_passwords(std::vector<Result<NewLink>>& drafts, std::vector<std::string> passwords);

  const LinkPolicy& policy_;
  TargetPolicy anonymous_targets_;
  StoreNewLinks& storing_;
  LinkNames& names_;
  SafetyChecker& safety_;
  Passwords& passwords_;
  const Clock& clock_;
  Meter& made_by_known_;
  Meter& made_by_anonymous_;
};

}  // namespace linnet
