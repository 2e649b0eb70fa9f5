#include "usecases/visits/follow_link.hpp"

#include <algorithm>

#include "base/text/text.hpp"

namespace linnet {

/// Only a guess, which is right for the usual spelling. A key that needs Unicode's tables misses the cache
/// here, and the resolver finds it.
std::string_view FollowLink::key_for(std::string_view code) {
  if (letter_case_ == LetterCase::matters && !contains(code, '%')) return code;
  key_.clear();
  append_percent_decoded(key_, code);
  if (letter_case_ == LetterCase::ignored) {
    for (char& c : key_) c = to_lower(c);
  }
  return key_;
}

Future<Result<std::optional<FoundLink>>> FollowLink::look_up(const Domain& domain, std::string_view path,
                                                             const Remote& client,
                                                             const std::function<bool()>& has_moved) {
  const Seconds scan_wait = limiter_.wait_for(LimitName::unknown_codes, client, clock_.now());
  const bool takes_turns = scan_wait > Seconds(0) && !is_at_hand(domain.domain_id(), path);
  if (takes_turns) {
    const auto wait = limiter_.look_up_turns().take(client.address, std::chrono::steady_clock::now());
    if (!wait) co_return limiter_.refusal(LimitName::unknown_codes, Seconds(1));
    const Milliseconds span = *wait;
    if (span > Milliseconds(0)) co_await resolver_.pause(span);
  }
  CO_TRY_ASSIGN(std::optional<FoundLink> found, co_await find(domain.domain_id(), path));
  if (found && takes_turns) limiter_.look_up_turns().give_back(client.address);
  if (found || has_moved()) co_return found;
  limiter_.take_here(LimitName::unknown_codes, client, clock_.now());
  // Where the domain has a destination for unknown codes, this may be a real link of the server before this
  // one.
  if (takes_turns && domain.not_found_url.empty())
    co_return limiter_.refusal(LimitName::unknown_codes, scan_wait);
  co_return std::nullopt;
}

Result<Admission> FollowLink::admit(const FoundLink& found, const Domain& domain, const Remote& client,
                                    bool is_form, Instant now) {
  const LinkKey& key = found.spelling.key;
  if (auto refusal =
          limiter_.admit_visit(client, limiter_.expect_visit(client.address, key.domain, key.code), now))
    return std::move(*refusal);
  const auto destination = found.destination.as<std::string_view>();
  const OptionsView options(destination.options);
  const LinkStatus status = guard_.status_of(destination, options, domain, now, found.spelling.rest);

  using enum Admission::Kind;
  if (is_form && (!options.is_guarded() || found.spelling.is_preview || status == LinkStatus::scheduled))
    return Admission{takes_no_form, status};
  // A form that finds its link used up may be a second tap of the visitor who used it.
  if (status != LinkStatus::active && (!is_form || status != LinkStatus::exhausted))
    return Admission{refused, status};
  if (found.spelling.is_preview) return Admission{preview, status};
  return Admission{redirects_at_once(status, options) ? redirect : guarded, status};
}

Future<Result<Destination>> FollowLink::link_behind(Destination alias) {
  const std::vector<LinkKey> keys{{alias.link.domain, alias.target}};
  // Another node may have given the link this alias a moment ago.
  for (int looks = 0; looks < 2; ++looks) {
    if (looks > 0) CO_TRY(co_await resolver_.catch_up());
    CO_TRY_ASSIGN(auto found, co_await resolver_.resolve(keys));
    if (std::optional<Destination>& link = found; link && OptionsView(link->options).has_alias(alias.options))
      co_return std::move(*link);
  }
  co_return Destination{.link = alias.link, .lifecycle = alias.lifecycle, .code = std::move(alias.code)};
}

/// Whether the cache shows that a path leads to some link, so that asking for it is no guess.
bool FollowLink::is_at_hand(DomainId domain, std::string_view path) {
  const Instant now = clock_.now();
  bool forwards = false;
  cache_.with_cached(domain, key_for(cut(path, '/').before), now, [&](const DestinationView& first) {
    forwards = first.is_alias || OptionsView(first.options).forward_path;
  });
  return forwards || cache_.with_cached(domain, key_for(path), now, [](const DestinationView&) {});
}

Future<Result<std::optional<FoundLink>>> FollowLink::find(DomainId domain, std::string_view path) {
  for (std::vector<Spelling> spellings = spellings_of(domain, path, letter_case_); !spellings.empty();) {
    std::vector<LinkKey> keys;
    keys.reserve(spellings.size());
    for (const Spelling& spelling : spellings) keys.push_back(spelling.key);
    Resolver::Answer answer = co_await resolver_.resolve(std::move(keys));
    CO_TRY(answer);
    std::optional<Destination>& destination = *answer;
    if (!destination) break;

    const LinkKey key = LinkKey::of(domain, Code::trusted(percent_decode(destination->code)), letter_case_);
    const auto matched = std::ranges::find(spellings, key, &Spelling::key);
    if (matched == spellings.end()) break;
    if (destination->is_alias) {
      matched->key.code = destination->target;
      Destination alias = std::move(*destination);
      CO_TRY_ASSIGN(Destination link, co_await link_behind(std::move(alias)));
      destination = std::move(link);
    }
    const OptionsView options(destination->options);
    if (matched->rest.empty() || options.forward_path)
      co_return FoundLink{std::move(*destination), std::move(*matched)};
    spellings.erase(spellings.begin(), matched + 1);
  }
  co_return std::nullopt;
}

}  // namespace linnet
