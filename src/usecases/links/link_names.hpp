#pragma once

#include <span>
#include <string>
#include <vector>

#include "links/link_creator.hpp"
#include "links/link_editor.hpp"
#include "links/names/external_ids.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Extra aliases that a link is to gain. The link must outlive it.
struct NewAliases {
  const Link* link = nullptr;
  std::vector<std::string> aliases;

  /// Those that `after` has and `before` lacks.
  static NewAliases between(const Link& before, const Link& after);
};

/// For each of some links, in order: whether it can have what it asked for.
using NameOutcomes = std::vector<Result<>>;

/// Gives links their other names: extra aliases and external ids. Each of those is stored apart from its
/// link, maybe on another shard, so it takes a write of its own. Only an outage fails a whole call. The
/// arguments must outlive the answer.
class LinkNames {
 public:
  LinkNames(LinkReader& links, NameClaims& claims, ExternalIds& external_ids, LinkCreator& creator,
            LinkEditor& editor, SafetyChecker& safety)
      : links_(links),
        claims_(claims),
        external_ids_(external_ids),
        creator_(creator),
        editor_(editor),
        safety_(safety) {}

  /// Holds each alias to the rules of a chosen code, sees that it is free, and counts it against the caller's
  /// limits.
  Future<Result<NameOutcomes>> vet(const CallContext& call, std::span<const NewAliases> wanted, Act act,
                                   bool is_rehearsal);
  /// Takes the aliases for links that are stored. One that is the link's already is no fault.
  Future<Result<NameOutcomes>> take(const CallContext& call, std::span<const NewAliases> wanted);
  /// For each of one workspace's links, the stored link that has its external id.
  Future<Result<Links>> holders_of_external_ids(std::span<const Link* const> links);
  /// For a dry run: whether each link's external id is free for it.
  Future<Result<NameOutcomes>> try_external_ids(std::span<const Link* const> links);

  /// `change_own_link`, for an edit that may give the link new names or another workspace.
  Future<Result<Link>> change(const CallContext& call, LinkName name, LinkEditor::Edit edit,
                              Act act = Act::create);

  /// Tells the caller which of the codes that a create found taken are those of links that they can restore.
  /// `codes` goes with the first answers, in order, and has an empty one where none was chosen.
  Future<Done> point_out_deleted(const CallContext& call, std::span<const LinkName> codes,
                                 CreateAnswers& answers);

 private:
  /// One alias of one of a call's links.
  struct Candidate {
    std::size_t place = 0;
    const Link* link = nullptr;
    Code alias;
    LinkKey key;
    /// The link has had it before.
    bool is_own = false;
  };

  [[nodiscard]] std::vector<Candidate> candidates_in(std::span<const NewAliases> wanted) const;
  /// Refuses the links whose aliases are in use, and notes which are their own.
  Future<Result<>> look_for_rows(std::span<Candidate> candidates, NameOutcomes& outcomes);
  Future<Result<>> look_for_stems(const CallContext& call, std::span<const Candidate> candidates,
                                  NameOutcomes& outcomes);
  [[nodiscard]] LetterCase letter_case() const;

  LinkReader& links_;
  NameClaims& claims_;
  ExternalIds& external_ids_;
  LinkCreator& creator_;
  LinkEditor& editor_;
  SafetyChecker& safety_;
};

/// Whether a link is deleted, and the caller could bring it back.
bool can_restore(const CallContext& call, const Link& link);

/// A refusal, without the code of a link that the caller may not know of.
Error fit_for(const CallContext& call, Error error);

}  // namespace linnet
