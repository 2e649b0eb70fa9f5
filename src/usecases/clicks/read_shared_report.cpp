#include "usecases/clicks/read_shared_report.hpp"

#include "accounts/rules/tokens.hpp"
#include "clicks/capture/click_ring.hpp"
#include "clicks/stats/breakdowns.hpp"
#include "clicks/store/click_store.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

Error no_such_report() {
  return make_error(ErrorCode::not_found, "There is no such report. It may have been revoked.");
}

/// The call as a viewer's who can reach no more than the report's workspace and domain.
CallContext as_reader_of(const SharedReport& share, CallContext call) {
  call.caller = {CallerId{share.id}, share.workspace, false, Role::viewer};
  if (share.domain != DomainId{}) call.caller.domain = share.domain;
  return call;
}

/// Whoever learns such a link's address could guess at its password, or spend its clicks.
bool is_secret(const Link& link) {
  return !link.options.password_hash.empty() || link.options.max_clicks > 0;
}

/// Names each variant by its place in `split`. Those that are not there follow, the most clicked first.
void number_variants(std::vector<Share<std::string>>& variants, const std::vector<Variant>& split) {
  std::size_t last_number = split.size();
  for (auto& [target, count] : variants) {
    if (target.empty() || target == other_values) continue;
    const auto known = std::ranges::find(split, target, [](const Variant& variant) {
      return std::string(variant.target).substr(0, ClickRing::max_text_bytes);
    });
    target = fmt::format("Variant {}", known == split.end() ? ++last_number : known - split.begin() + 1);
  }
  // Ties were in the order of their targets.
  keep_largest(variants, variants.size());
}

}  // namespace

Future<Result<OpenedReport>> ReadSharedReport::admit(const CallContext& call, std::string token,
                                                     std::string password) {
  const auto finding = read_records<OpenedReport>(
      accounts_, call, Right::none, [&](AccountReader& reader) -> Result<OpenedReport> {
        std::optional<SharedReport> share = reader.one<SharedReport>(by::token(hash_token(token)));
        if (!share) return no_such_report();
        std::string workspace_name = reader.find<Workspace>(share->workspace).value_or(Workspace()).name;
        return OpenedReport{std::move(*share), std::move(workspace_name)};
      });
  CO_TRY_ASSIGN(OpenedReport opened, co_await finding);
  const SharedReport& share = opened.share;
  if (call.now >= share.expires_at) co_return make_error(ErrorCode::gone, "This report has expired.");
  if (share.password_hash.empty()) co_return opened;
  if (password.empty())
    co_return make_error(ErrorCode::unauthorized,
                         "This report needs its password, in the header X-Share-Password.");
  Guess guess{fmt::format("share {}", share.id), call.client, share.password_hash, std::move(password)};
  CO_TRY_ASSIGN(const bool is_right, co_await passwords_.check(std::move(guess)));
  if (!is_right) co_return make_error(ErrorCode::unauthorized, "That is not the report's password.");
  co_return opened;
}

Future<Result<OpenedReport>> ReadSharedReport::open(const CallContext& call, std::string token,
                                                    std::string password, Timeframe timeframe) {
  constexpr std::size_t most_links = 50;
  const auto is_midnight = [&](Instant time) {
    return timeframe.calendar.start_of(Interval::day, time) == time;
  };
  if (timeframe.interval < Interval::day || !is_midnight(timeframe.period.from) ||
      !is_midnight(timeframe.period.to))
    co_return invalid(
        R"(A shared report goes by whole days. Give "from" and "to" as dates, and no shorter interval.)");
  CO_TRY_ASSIGN(OpenedReport opened, co_await admit(call, std::move(token), std::move(password)));
  const SharedReport& share = opened.share;
  const CallContext reader = as_reader_of(share, call);
  Asker asker{static_cast<std::uint64_t>(share.workspace), asker_at(call.client), call.departure};
  CO_TRY_ASSIGN(const FairQueue::Pass pass, co_await lane_.wait(std::move(asker)));

  StatsSubject subject{.tag = share.tag};
  std::vector<Variant> split;
  if (share.code.empty()) {
    CO_TRY_ASSIGN(opened.top, co_await stats_.top(reader, subject, timeframe.period, most_links * 4));
    std::erase_if(opened.top, [](const Share<Link>& one) {
      return is_secret(one.value) || one.value.is_erased() || one.value.lifecycle.is_deleted;
    });
    opened.top.resize(std::min(opened.top.size(), most_links));
  } else {
    const LinkName name{share.domain, share.code};
    Result<Link> link = co_await links_.get(reader, name);
    if (!link) co_return link.error().code == ErrorCode::unavailable ? link.error() : no_such_report();
    subject.link = name;
    split = link->options.split;
    opened.link = std::move(*link);
  }
  CO_TRY_ASSIGN(opened.report, co_await stats_.report(reader, subject, timeframe));
  // A link's other tags may name other clients.
  if (!share.code.empty() || !share.tag.empty()) opened.report.tags.clear();
  number_variants(opened.report.stats.breakdowns[Trait::variant], split);
  CO_TRY(co_await hide_rare_values(reader, std::move(subject), opened.report));
  co_return opened;
}

Future<Result<>> ReadSharedReport::hide_rare_values(const CallContext& reader, StatsSubject subject,
                                                    Report& report) {
  CommonValuesQuery query{.period = report.period,
                          .traits = {Trait::region, Trait::city, Trait::utm_term, Trait::utm_content},
                          .least_visitors = least_visitors};
  std::erase_if(query.traits, [&](Trait trait) {
    return std::ranges::all_of(report.stats.breakdowns[trait], &std::string::empty,
                               &Share<std::string>::value);
  });
  if (query.traits.empty()) co_return Done{};
  CO_TRY_ASSIGN(query.scope, co_await stats_.scope_of(reader, std::move(subject)));
  CO_TRY_ASSIGN(const CommonValues common, co_await clicks_.common_values(query));
  for (const Trait trait : query.traits) {
    std::vector<Share<std::string>>& shares = report.stats.breakdowns[trait];
    for (auto& [value, count] : shares) {
      if (!value.empty() && !common[trait].contains(value)) value = other_values;
    }
    keep_largest(shares, shares.size());
  }
  co_return Done{};
}

}  // namespace linnet
