#include "app/operating/peer_watch.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return printable(name.data());
}

std::map<std::string, std::string> shared_settings(const Settings& settings, const AdminKey& admin_key) {
  const auto secret = [](const std::string& text) {
    return text.empty() ? "" : NodeReport::secret_mark + text;
  };
  const auto in_days = [](auto span) { return std::to_string(span / std::chrono::days(1)); };
  std::map<std::string, std::string> shared{
      {"auth.encryption_key", secret(settings.encryption_key)},
      {"clickhouse.url", settings.clickhouse_url ? "one" : ""},
      {"http.base_url", settings.base_url ? settings.base_url->text() : ""}};
  if (settings.acme.is_on) shared["tls.acme_directory"] = settings.acme.directory;
  if (settings.role == NodeRole::redirect) return shared;

  constexpr std::array cdn_kinds{"", "cloudflare", "fastly", "http"};
  constexpr std::array scan_services{"", "safe_browsing", "web_risk"};
  const auto& retention = settings.clicks.retention;
  shared.insert({{"auth.admin_key", secret(admin_key.digest())},
                 {"auth.issuer", printable(settings.jwts.issuer)},
                 {"cdn.kind", cdn_kinds.at(static_cast<std::size_t>(settings.safety.cdn.kind))},
                 {"links.archive_after_days", in_days(settings.links.archive_after)},
                 {"mail.url", settings.mail.server ? "one" : ""},
                 {"retention.day_days", in_days(retention.days)},
                 {"retention.hour_days", in_days(retention.hours)},
                 {"retention.minute_days", in_days(retention.minutes)},
                 {"retention.raw_days", in_days(retention.raw)},
                 {"scan.service", scan_services.at(static_cast<std::size_t>(settings.safety.scan.service))}});
  return shared;
}

}  // namespace

PeerWatch::PeerWatch(const Foundation& on, const AdminKey& admin_key, std::uint16_t port)
    : cluster_(*on.backends.cluster),
      clock_(on.clock),
      log_(on.log),
      salt_(on.backends.secret_for("reports")),
      id_(quick_hash(fmt::format("{} {}", machine_name(),
                                 std::filesystem::absolute(on.settings.data_directory).string()))),
      own_{fmt::format("{}:{}", machine_name(), port), LINNET_VERSION,
           shared_settings(on.settings, admin_key)} {
  thread_.emplace("peers", Seconds(5), [this] {
    step();
    return ready<Result<bool>>(false);
  });
}

Result<Roster> PeerWatch::roster() {
  std::call_once(hashed_, [this] {
    for (auto& [key, value] : own_.settings) {
      if (value.starts_with(NodeReport::secret_mark))
        value = fmt::format("{}{}", NodeReport::secret_mark, to_hex(slow_key(hmac_sha256(salt_, value))));
    }
  });
  TRY_ASSIGN(const auto reports, cluster_.exchange_reports(id_, own_.text()).wait());
  Roster roster{.clock_lead = clock_.now() - reports.database_time};
  for (const std::string& text : reports.texts) roster.nodes.push_back(NodeReport::from_text(text));
  return roster;
}

void PeerWatch::step() {
  const Result<Roster> seen = roster();
  if (!seen) return;
  std::set<std::string> faults;
  for (const Finding& found : check_nodes(seen->nodes)) {
    if (found.state != Finding::State::fault) continue;
    if (!logged_.contains(found.message)) log_.warning("{}", found.message);
    faults.insert(found.message);
  }
  logged_ = std::move(faults);
}

}  // namespace linnet
