#include "app/wiring/account_bundle.hpp"

#include "backends/smtp/smtp_client.hpp"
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
                                .goes_direct = false,
                                .timeout = Seconds(5),
                                .most_reply_bytes = std::size_t{1} << 20};
  if (!authorization.empty()) request.fields.push_back("Authorization: " + authorization);
  TRY_ASSIGN(auto reply, http::fetch(request));
  if (reply.status != 200)
    return unavailable("the answer's status was {}, with {}", reply.status, quote(reply.body));
  return std::move(reply.body);
}

Result<std::string> fetch_from_issuer(const std::string& url) { return ask_issuer(url, "", ""); }

}  // namespace

AccountBundle::AccountBundle(const Foundation& on, const AdminKey& admin_key, SafetyBundle& safety,
                             LinkBundle& links)
    : jwts(on.settings.jwts, fetch_from_issuer, on.clock, on.log),
      oidc(on.settings.oidc, on.backends.secret_for("sign-ins"), fetch_from_issuer, ask_issuer, on.clock,
           on.log),
      first_run(on.backends.secret_for("first run")),
      authenticator(admin_key, on.accounts, jwts, on.clock),
      signers(on.accounts, on.backends.sealing_key(on.settings)),
      passwords(on.accounts, on.passwords, safety.challenges),
      second_factors(on.backends.sealing_key(on.settings), on.backends.secret_for("passkeys")),
      mail_allowance(on.settings.mail.server.has_value(), safety.limiter),
      admit(authenticator, signers, safety.limiter, on.settings.allows_anonymous, on.clock),
      sign_in(on.accounts, passwords, second_factors, first_run),
      provider_sign_in(on.accounts, oidc),
      sessions(on.accounts),
      factors(on.accounts, passwords, second_factors),
      reset_password(on.accounts, passwords, mail_allowance),
      prove_address(on.accounts, mail_allowance),
      join(on.accounts, passwords, second_factors),
      users(on.accounts, passwords, safety.limiter),
      invitations(on.accounts, mail_allowance),
      workspaces(on.accounts),
      keys(on.accounts, on.backends.sealing_key(on.settings)),
      domains(on.accounts, links.policy, safety.checker, safety.dns),
      remove_domain(on.accounts, domains, links.list, on.backends.clicks()),
      erase(on.accounts, on.links(), links.lister, on.backends.clicks(), links.evict,
            on.settings.codes.letter_case, on.clock) {
  const MailOptions& mail = on.settings.mail;
  if (!mail.server || !mail.from) return;
  const SendMail send = [this, mail](const Message& message) {
    return smtp::send(mail, message, [this] { return is_stopping.load(); });
  };
  MailSender& sender =
      mail_sender.emplace(on.accounts, send, *mail.from, on.base_url.url(), on.clock, on.log, on.metrics);
  mailing.emplace(
      "mail", Seconds(1),
      Periodic::only_while(on.backends.leadership(), std::bind_front(&MailSender::step, &sender)));
}

}  // namespace linnet
