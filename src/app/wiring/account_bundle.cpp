#include "app/wiring/account_bundle.hpp"

#include "base/text/unicode.hpp"
#include "http/client/client.hpp"

namespace linnet {
namespace {

/// With no form, it is a GET.
Result<std::string> ask_issuer(const std::string& url, const std::string& form,
                               const std::string& authorization) {
  http::OutboundRequest request{.method = form.empty() ? "GET" : "POST",
                                .url = url,
                                .fields = {"Accept: application/json"},
                                .body = form,
                                .timeout = Seconds(5),
                                .most_reply_bytes = std::size_t{1} << 20};
  if (!authorization.empty()) request.fields.push_back("Authorization: " + authorization);
  TRY_ASSIGN(auto reply, http::fetch(request));
  if (reply.status != 200)
    return unavailable("the answer's status was {}, with {}", reply.status, quote(reply.body));
  return std::move(reply.body);
}

Result<std::string> fetch_from_issuer(const std::string& url) { return ask_issuer(url, "", ""); }

std::string sealing_key(const Foundation& on) {
  return on.settings.encryption_key.empty() ? on.backends.secret_for("signing secrets")
                                            : on.settings.encryption_key;
}

}  // namespace

AccountBundle::AccountBundle(const Foundation& on, const AdminKey& admin_key, SafetyBundle& safety,
                             LinkBundle& links)
    : jwts(on.settings.jwts, fetch_from_issuer, on.clock, on.log),
      oidc(on.settings.oidc, on.backends.secret_for("sign-ins"), fetch_from_issuer, ask_issuer, on.clock,
           on.log),
      first_run(on.backends.secret_for("first run")),
      authenticator(admin_key, on.accounts, jwts, on.clock),
      passwords(on.passwords, safety.challenges),
      admit(authenticator, safety.limiter, sealing_key(on), on.settings.allows_anonymous, on.clock),
      sign_in(on.accounts, passwords, first_run, oidc),
      users(on.accounts, passwords),
      invitations(on.accounts, passwords),
      workspaces(on.accounts),
      keys(on.accounts, sealing_key(on)),
      domains(on.accounts, links.policy, safety.checker, safety.dns),
      remove_domain(on.accounts, links.list, on.backends.clicks()),
      erase(on.accounts, on.links(), on.backends.clicks(), links.evict, on.settings.codes.letter_case,
            on.clock) {}

}  // namespace linnet
