#include "api/native/transfer/import_parameters.hpp"

#include <fmt/ranges.h>
#include "accounts/domains.hpp"
#include "accounts/identity/authenticator.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/stats/stats_parameters.hpp"
#include "base/text/unicode.hpp"
#include "transfer/cells/columns.hpp"

namespace linnet::api {
namespace {

using transfer::ImportOrder;

/// Its place among the choices. The first is what it is when it is not given.
Result<std::size_t> read_choice(const ApiCall& call, std::string_view name,
                                std::initializer_list<std::string_view> choices) {
  const std::string_view text = call.parameter(name);
  const auto* const found = text.empty() ? choices.begin() : std::ranges::find(choices, text);
  if (found == choices.end())
    return invalid("\"{}\" is {}, and must be {}.", name, quote(text), fmt::join(choices, " or "));
  return found - choices.begin();
}

Result<transfer::ColumnMap> read_columns(std::string_view text) {
  transfer::ColumnMap map;
  if (text.empty()) return map;
  const Result<Json> object = Json::parse(text);
  if (!object || object->object() == nullptr)
    return invalid(R"("columns" must be a JSON object, such as {{"long_url": "Page"}}.)");
  const std::vector<std::string_view> names(transfer::field_names().begin(), transfer::field_names().end());
  for (const auto& [name, column] : *object->object()) {
    const auto field = transfer::parse_field(name);
    if (!field) return invalid("A link has no field {}.{}", quote(name), suggest_nearest(name, names));
    map[*field] = column.string() != nullptr ? *column.string() : column.text();
    if (column.is_null()) map[*field].clear();
  }
  return map;
}

std::string host_key(std::string_view host) {
  return check_host_name(printable(cut(trim(host), ':').before)).value_or(to_lower(host));
}

/// Holds all that it needs of the call.
class Placing {
 public:
  static Result<Placing> of(const ApiCall& call) {
    const auto fallback = call.chosen_domain();
    if (!fallback) return fallback.error();
    Placing placing(call, *fallback);
    for (const std::string_view pair : split(call.parameter("map_domain"), ',')) {
      if (pair.empty()) continue;
      const auto [from, to] = cut(pair, '=');
      if (trim(from).empty() || trim(to).empty())
        return invalid("{} does not map a domain. Write OLD=NEW.", quote(pair));
      const Domain* const domain = call.domain_named(trim(to));
      if (domain == nullptr)
        return invalid("The domain {} is not one of yours, or is not verified yet. Add it first.", quote(to));
      placing.map_[host_key(from)] = domain;
    }
    return placing;
  }

  [[nodiscard]] ImportOrder::Place place_of(const std::string& host) const {
    const std::string key = host_key(host);
    const Domain* domain = key == bases_.front().host.text() ? &directory_->the_default_domain()
                                                             : directory_->custom_domain(key);
    if (const auto mapped = map_.find(key); mapped != map_.end()) domain = mapped->second;
    if (domain == nullptr || !may_use(caller_, *domain)) domain = directory_->find<Domain>(fallback_);
    return {domain->domain_id(), Names{*directory_, bases_.front()}.host(domain->domain_id()),
            may_choose_alias(caller_, *domain)};
  }

  [[nodiscard]] std::optional<LinkName> own_link(const WebUrl& url) const {
    if (const Domain* const domain =
            directory_->domain_serving(url.host.without_final_dots(), bases_.front().host.text())) {
      if (auto code = url.path_below(url.root())) return LinkName{domain->domain_id(), std::move(*code)};
    }
    for (const WebUrl& base : bases_) {
      if (auto code = url.path_below(base)) return LinkName{default_domain, std::move(*code)};
    }
    return std::nullopt;
  }

 private:
  Placing(const ApiCall& call, DomainId fallback)
      : directory_(call.directory), caller_(call.caller), bases_(call.bases), fallback_(fallback) {}

  std::shared_ptr<const Directory> directory_;
  Caller caller_;
  std::vector<WebUrl> bases_;
  DomainId fallback_;
  std::map<std::string, const Domain*> map_;
};

Result<> check_access(const Accounts* accounts, const Caller& caller) {
  if (still_may(*accounts->directory(), caller, Right::edit, SystemClock().now())) return Done{};
  return forbidden("The import was stopped, since its key or its user may no longer change this workspace.");
}

}  // namespace

Result<ImportOrder> read_import_order(const ApiCall& call, const Accounts& accounts) {
  const auto is_dry = read_choice(call, "dry_run", {"false", "true"});
  const auto trusts = read_choice(call, "trust_targets", {"false", "true"});
  const auto updates = read_choice(call, "on_conflict", {"report", "update"});
  const auto dates = read_choice(call, "date_order", {"auto", "dmy", "mdy"});
  for (const auto* const choice : {&is_dry, &trusts, &updates, &dates}) {
    if (!*choice) return choice->error();
  }
  if (*trusts == 1 && !call.caller.is_admin) return forbidden("Only an admin can set \"trust_targets\".");
  const auto calendar = read_calendar(call);
  if (!calendar) return calendar.error();
  auto columns = read_columns(call.parameter("columns"));
  if (!columns) return columns.error();
  const auto placing = Placing::of(call);
  if (!placing) return placing.error();
  return ImportOrder{{call.caller,
                      call.bases,
                      {call.request.client().address, "", *is_dry == 1, *trusts == 1},
                      *updates == 1,
                      std::bind_front(&Placing::own_link, *placing)},
                     *calendar,
                     static_cast<transfer::DateOrder>(*dates),
                     std::move(*columns),
                     std::bind_front(&Placing::place_of, *placing),
                     std::bind_front(check_access, &accounts, call.caller)};
}

}  // namespace linnet::api
