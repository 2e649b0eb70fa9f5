#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/async/future.hpp"
#include "base/crypto/passwords.hpp"
#include "base/observe/metrics.hpp"
#include "base/system/clock.hpp"
#include "links/codes/code_generator.hpp"
#include "links/codes/stems.hpp"
#include "links/fields/link_details.hpp"
#include "links/gatekeeper.hpp"
#include "links/link_copies.hpp"
#include "links/model/caller.hpp"
#include "links/store/link_store.hpp"

namespace linnet {

struct LinkPolicy {
  TargetPolicy targets;
  RedirectType default_redirect_type = RedirectType::found;
  bool forwards_query = false;
  std::chrono::days archive_after{30};
  /// With none, every valid link may be made.
  Gatekeeper* gatekeeper = nullptr;
  /// Whether a custom domain is a workspace's just now. It may be null.
  std::function<bool(WorkspaceId, DomainId)> has_domain;
  std::function<BlockTest()> block_test;

  /// A link whose every field is cleared.
  [[nodiscard]] Link cleared_link() const {
    return {.redirect_type = default_redirect_type, .options = {.forward_query = forwards_query}};
  }
};

struct LinkRequest {
  DomainId domain = default_domain;
  std::optional<std::string> alias;
  LinkDetails details;
  bool reuse_existing = false;
};

struct CreateCall {
  struct Item {
    /// An item that could not be read takes its place as an error.
    Result<LinkRequest> request;
    std::string fingerprint;
  };

  Caller caller{};
  std::vector<WebUrl> own_bases;
  /// Empty if there is none.
  std::string idempotency_key;
  std::vector<Item> items;
  Origin origin;
};

struct EditCall {
  Caller caller{};
  std::vector<WebUrl> own_bases;
  LinkDetails details;
  std::optional<LinkState> state;
};

/// A link as another shortener had it. What is absent, that one did not say.
struct ImportedLink {
  DomainId domain = default_domain;
  /// Without one it gets a code that follows from what it is, so that it comes only once.
  std::optional<std::string> code;
  LinkDetails details;
  std::optional<Instant> created_at;
  std::optional<LinkStatus> status;
  bool had_password = false;
  std::optional<EarlierClicks> earlier;
  /// Of its `max_clicks`.
  std::optional<std::uint64_t> clicks_left;
};

/// The hashes of the codes that earlier calls of one import have had, and of their targets.
using ImportedCodes = absl::flat_hash_map<std::uint64_t, std::uint32_t>;

struct ImportCall {
  Caller caller{};
  std::vector<WebUrl> own_bases;
  Origin origin;
  /// Otherwise a link that is here already stays as it is.
  bool updates = false;
  /// The link that a URL names, if it is a short URL of this service.
  std::function<std::optional<LinkName>(const WebUrl&)> own_link;
  std::vector<ImportedLink> items;
  /// For when the store cannot tell that a code came twice. The call adds to it. It may be null.
  ImportedCodes* earlier_codes = nullptr;
};

struct Imported {
  enum class Outcome : std::uint8_t { created, updated, unchanged };

  Outcome outcome;
  Link link;
};

/// What the service must tell, and may ask, those who keep links for visitors.
struct LinkCaches {
  /// Settles once this node will no longer serve an older version of the link.
  std::function<Future<Done>(Change)> evict;
  /// These two may be null. `find` is as fresh as the store's own.
  SharedCache* shared = nullptr;
  std::function<Future<Result<Links>>(std::vector<LinkKey>)> find;
};

/// Creates, reads and changes links, with the rules for each. Any thread may call.
class LinkService {
 public:
  LinkService(LinkStore& store, LinkWriter& writer, LinkPolicy policy, LinkCaches caches,
              Passwords& passwords, const Clock& clock, Metrics& metrics);

  [[nodiscard]] const LinkPolicy& policy() const { return policy_; }
  [[nodiscard]] Instant now() const { return clock_.now(); }
  [[nodiscard]] Instant cautious_now() const { return clock_.cautious_now(); }

  /// Answers each item in order. Only an outage or a misused idempotency key fails the whole call.
  Future<Result<std::vector<Result<Created>>>> create(CreateCall call);

  Future<Result<std::vector<Result<Link>>>> look_up(Caller caller, std::vector<LinkName> names);
  Future<Result<Link>> get(Caller caller, LinkName name);
  /// Like `get`, and also for a link that is deleted.
  Future<Result<Link>> get_even_deleted(Caller caller, LinkName name);
  Future<Result<Page<Link>>> list(Caller caller, LinkQuery query);
  Future<Result<std::vector<TagCount>>> tags(Caller caller) {
    return store_.tags(caller.workspace, caller.domain);
  }
  /// For moderation: LinkCatalog::links_after.
  Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) {
    return store_.links_after(past, limit);
  }
  /// Fails as a create with this alias would.
  Future<Result<>> try_alias(Caller caller, LinkName alias);

  /// Takes in links that were made elsewhere. Answers each in order. Only an outage fails the whole call,
  /// which must outlive the answer.
  Future<Result<std::vector<Result<Imported>>>> adopt(const ImportCall& call);
  /// For when a link's clicks are erased.
  Future<Result<Link>> forget_earlier_clicks(Caller caller, LinkName name);

  Future<Result<Link>> edit(LinkName name, EditCall call);
  Future<Result<Link>> remove(Caller caller, LinkName name);
  Future<Result<Link>> restore(Caller caller, LinkName name);

  /// For moderation, in any workspace. `decide` sees the link as it is then, on any thread, and gives its
  /// next state.
  Future<Result<Link>> set_state(CallerId by, Link link, std::function<LinkState(const Link&)> decide,
                                 std::string reason = "");

  /// Takes one of a link's `max_clicks`, durably. `receipt` is ClickRequest's.
  Future<Result<Spending>> spend_click(LinkName name, std::string receipt = "");

  /// Archives some of the links that expired long ago. True if there may be more.
  Future<Result<bool>> archive_some();

  /// `then` is given the ids of the links that are erased, some at a time and in rising order.
  Future<Result<>> erase_all(Caller caller, ErasureQuery query,
                             std::function<Future<Result<>>(std::vector<LinkId>)> then);

 private:
  class Adoption;

  [[nodiscard]] Link blank_link(const Caller& creator, DomainId domain, Code code, Instant now) const;
  [[nodiscard]] Result<NewLink> draft(const LinkRequest& request, const CreateCall& call, Instant now) const;
  [[nodiscard]] Future<Done> announce(const Outcomes& outcomes) const;
  /// Gives each draft its state and the reason for that, or puts a refusal in its place.
  Future<Result<std::vector<std::string>>> check(std::vector<Result<NewLink>>& drafts,
                                                 const CreateCall& call) const;
  [[nodiscard]] Future<Done> report_quarantined(const std::vector<Result<Created>>& answers,
                                                const std::vector<std::string>& reasons) const;
  Future<Result<std::vector<Result<Created>>>> store_drafts(std::vector<Result<NewLink>> drafts,
                                                            CreateCall& call, Instant now);
  Future<Done> withdraw_strays(std::vector<Result<Created>>& answers, Caller caller);
  Future<Result<>> hash_passwords(std::vector<Result<NewLink>>& drafts, std::vector<std::string> passwords);
  Future<Result<>> assign_codes(std::vector<CreateItem>& items, Instant now);
  Future<Result<Link>> change(Caller caller, LinkName name, LinkStore::Edit edit);
  [[nodiscard]] std::optional<LinkKey> key_of(const LinkName& name) const;

  LinkStore& store_;
  LinkWriter& writer_;
  LinkPolicy policy_;
  TargetPolicy anonymous_targets_;
  LinkCaches caches_;
  Passwords& passwords_;
  const Clock& clock_;
  CodeGenerator generator_;
  Meter& created_;
  Meter& made_by_known_;
  Meter& made_by_anonymous_;
  Meter& archived_;
};

}  // namespace linnet
