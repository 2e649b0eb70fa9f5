#include "api/native/listing.hpp"
#include "api/routes.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

std::vector<std::string> texts_of(const std::vector<IpAddress>& addresses) {
  std::vector<std::string> texts(addresses.size());
  std::ranges::transform(addresses, texts.begin(), &IpAddress::text);
  return texts;
}

JsonWriter& write_host(JsonWriter& out, const HostStatus& status) {
  out.begin_object().name("host").string(status.host);
  out.name("dns").begin_object().name("state").string(name_of(status.dns.state));
  out.name("addresses").strings(texts_of(status.dns.addresses));
  out.name("server_addresses").strings(texts_of(status.dns.server_addresses));
  out.name("message").string(status.dns_message).end_object();

  const CertificateStatus& certificate = status.certificate;
  out.name("certificate").begin_object().name("state").string(name_of(certificate.state));
  out.name("source").string_or_null(certificate.source).name("expires_at").time(certificate.expires_at);
  out.name("renews_at").time(certificate.renews_at).name("next_try_at").time(certificate.next_try_at);
  out.name("error").string_or_null(certificate.error);
  return out.name("message").string(certificate.message).end_object();
}

JsonWriter& write_domain_status(JsonWriter& out, const DomainStatus& status, const ApiCall& /*call*/) {
  write_host(out, status.own).name("www");
  return status.www ? write_host(out, *status.www).end_object() : out.null();
}

JsonWriter& write_findings(JsonWriter& out, const Findings& findings, const ApiCall& /*call*/) {
  out.begin_object().name("ok").boolean(
      std::ranges::count(findings, Finding::State::fault, &Finding::state) == 0);
  out.name("findings").begin_array();
  for (const Finding& one : findings) {
    out.begin_object().name("check").string(one.check).name("state").string(name_of(one.state));
    out.name("message").string(printable(one.message)).end_object();
  }
  return out.end_array();
}

Answer show_domain_status(const UseCases& use, ApiCall& call) {
  return show_record(200, call, use.check_server.status_of(call, call.arguments.front()),
                     write_domain_status);
}

Answer check_domain_again(const UseCases& use, ApiCall& call) {
  return show_record(200, call, use.check_server.check_again(call, call.arguments.front()),
                     write_domain_status);
}

Answer run_doctor(const UseCases& use, ApiCall& call) {
  Doctor::Call seen{HostProbe::echo_of(call.request)};
  if (const std::string_view given = call.parameter("now"); !given.empty()) {
    const std::optional<Instant> time = parse_rfc3339(given);
    if (!time) co_return invalid("\"now\" must be an RFC 3339 time, such as 2027-01-02T15:04:05Z.");
    seen.clock_lead = call.now - *time;
  }
  co_return co_await show_record(200, call, use.check_server.run_doctor(call, seen), write_findings);
}

}  // namespace

void add_check_routes(Routes& routes) {
  routes.add("GET", "/api/v1/domains/{host}/status", {Right::read, {}, show_domain_status});
  routes.add("POST", "/api/v1/domains/{host}/check", {Right::manage, {}, check_domain_again});
  routes.add("GET", "/api/v1/doctor", {Right::administer, {"now"}, run_doctor});
}

}  // namespace linnet::api
