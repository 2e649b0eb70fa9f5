#pragma once

#include "accounts/model/records.hpp"
#include "resolve/resolver.hpp"
#include "resolve/spellings.hpp"
#include "safety/limits/limiter.hpp"
#include "usecases/visits/visitor_guard.hpp"

namespace linnet {

/// The link that a visitor's path leads to.
struct FoundLink {
  Destination destination;
  Spelling spelling;
};

/// What becomes of a visit that has found its link.
struct Admission {
  enum class Kind : std::uint8_t {
    redirect,
    /// OpenGuardedLink decides.
    guarded,
    preview,
    refused,
    /// A form was posted to a link that has none.
    takes_no_form,
  };

  Kind kind;
  LinkStatus status;
};

/// Finds the link for a visit, and decides under the lists and the limits whether it may be followed. A path
/// is the request's, past the base and its slash, and not yet decoded. Each HTTP thread has its own.
class FollowLink {
 public:
  FollowLink(Resolver& resolver, VisitorGuard guard, Limiter& limiter, LetterCase letter_case,
             const Clock& clock)
      : resolver_(resolver),
        cache_(resolver),
        guard_(std::move(guard)),
        limiter_(limiter),
        letter_case_(letter_case),
        clock_(clock) {}

  /// The path of every cached redirect, on which nothing waits or allocates. False unless the path is a
  /// cached link's code, and that link redirects at once. Otherwise it calls `write` with the link and the
  /// time, and then `finish` with those and the limiter's refusal, if there is one.
  template <class Write, class Finish>
  bool from_cache(const Domain& domain, std::string_view path, const Remote& client, const Write& write,
                  const Finish& finish) {
    const std::string_view key = key_for(path);
    const Limiter::Visit visit = limiter_.expect_visit(client.address, domain.domain_id(), key);
    const Instant now = clock_.now();
    bool is_answered = false;
    // An extra alias takes a second round, for its link.
    for (Round round = Round::first; round != Round::none;) {
      const bool is_second = std::exchange(round, Round::none) == Round::second;
      cache_.with_cached(
          domain.domain_id(), is_second ? own_key_ : key, now, [&](const DestinationView& destination) {
            if (destination.is_alias) [[unlikely]] {
              own_key_ = destination.target;
              alias_ = destination.options;
              round = is_second ? Round::none : Round::second;
              return;
            }
            const OptionsView options(destination.options);
            is_answered = (!is_second || options.has_alias(alias_)) &&
                          redirects_at_once(guard_.status_of(destination, options, domain, now), options);
            if (!is_answered) return;
            // The redirect is written before the limit is known, since the limiter's memory arrives
            // meanwhile.
            write(destination, now);
            finish(destination, now, limiter_.admit_visit(client, visit, now));
          });
    }
    return is_answered;
  }
  /// For paths that `from_cache` is likely to get next, as Resolver::Reader's are.
  void expect(DomainId domain, std::string_view path) { cache_.expect(domain, key_for(path)); }
  void fetch_expected() { cache_.fetch_expected(); }

  /// Nothing if there is no such link. An address that asks for many unknown codes is slowed down, and then
  /// refused as `rate_limited`. An unknown code does not count if its host `has_moved` to another domain
  /// meanwhile. The arguments must outlive the answer.
  Future<Result<std::optional<FoundLink>>> look_up(const Domain& domain, std::string_view path,
                                                   const Remote& client,
                                                   const std::function<bool()>& has_moved);
  /// Counts a visit against the limits, and decides about it.
  Result<Admission> admit(const FoundLink& found, const Domain& domain, const Remote& client, bool is_form,
                          Instant now);

  VisitorGuard& guard() { return guard_; }

 private:
  enum class Round : std::uint8_t { first, second, none };

  static bool redirects_at_once(LinkStatus status, const OptionsView& options) {
    return status == LinkStatus::active && !options.is_guarded();
  }

  std::string_view key_for(std::string_view code);
  bool is_at_hand(DomainId domain, std::string_view path);
  Future<Result<std::optional<FoundLink>>> find(DomainId domain, std::string_view path);

  /// The link that an alias leads to. An alias that was removed is itself, as a deleted link.
  Future<Result<Destination>> link_behind(Destination alias);

  Resolver& resolver_;
  Resolver::Reader cache_;
  VisitorGuard guard_;
  Limiter& limiter_;
  LetterCase letter_case_;
  const Clock& clock_;
  /// These keep their memory from visit to visit.
  std::string key_;
  std::string own_key_;
  std::string alias_;
};

}  // namespace linnet
