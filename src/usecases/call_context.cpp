#include "usecases/call_context.hpp"

#include "accounts/domains.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

Error lacking(Right right, const Caller& caller) {
  if (right == Right::administer) return forbidden("Only an admin can do this.");
  if (!caller.role) return forbidden("You are in no workspace. Ask an owner to invite you.");
  if (right == Right::manage) return forbidden("Only an owner of the whole workspace can do this.");
  return forbidden("The role {} cannot do this.", name_of(*caller.role));
}

Error no_such_domain(std::string_view host) {
  return make_error(ErrorCode::not_found, "The domain {} is not one of yours.", quote(host));
}

Result<> CallContext::require(Right right) const {
  if (!caller.may(right)) return lacking(right, caller);
  return Done{};
}

const Domain* CallContext::domain_named(std::string_view host) const {
  const Domain* domain = nullptr;
  if (host.empty()) {
    domain = directory->find<Domain>(caller.domain.value_or(default_domain));
  } else if (const auto url = WebUrl::parse(fmt::format("http://{}", printable(host)));
             url && url->rest == "/") {
    domain = url->host == bases.front().host
                 ? &directory->the_default_domain()
                 : directory->custom_domain(check_host_name(url->host.text()).value_or(""));
  }
  return domain != nullptr && may_use(caller, *domain) ? domain : nullptr;
}

const Domain* CallContext::domain_serving(std::string_view host) const {
  const Domain* const served = directory->domain_serving(host, bases.front().host.text());
  return served != nullptr && served->host != host && may_use(caller, *served) ? served : domain_named(host);
}

std::vector<const Domain*> CallContext::domains() const {
  return directory->select<Domain>([&](const Domain& domain) { return may_use(caller, domain); });
}

Result<> CallContext::may_create_on(DomainId id, bool chooses_code) const {
  const auto* const domain = directory->find<Domain>(id);
  if (domain == nullptr || !may_use(caller, *domain)) return forbidden("That domain is not one of yours.");
  if (chooses_code && !may_choose_alias(caller, *domain))
    return forbidden(
        "The alias policy of {} does not let you choose an alias. Leave it out to get a generated code.",
        host_of(*domain));
  return Done{};
}

}  // namespace linnet
