#include "doctor/doctor.hpp"

#include "certificates/certificate_book.hpp"
#include "doctor/host_checks.hpp"

namespace linnet {

Findings Doctor::examine(const Call& call) const {
  Findings all;
  const auto add = [&](std::string_view check, Findings findings) {
    for (Finding& one : findings) all.push_back({one.state, std::move(one.message), check});
  };

  const BaseTrial trial = BaseTrial::make(parts_.probe);
  const HostSurvey survey = HostSurvey::make(parts_.statuses, *parts_.accounts.directory(), parts_.book);
  add("base_url", {check_base_url(parts_.site, trial, call.echo, survey.base)});
  add("proxy", {check_proxy(parts_.site, trial, call.echo, parts_.sole_address())});

  add("domains", check_domains(survey));
  add("certificates", check_certificates(survey));

  if (const auto lost = parts_.roster ? std::nullopt : check_store_file(parts_.store_file))
    add("disk", {*lost});
  const BackupState backups = parts_.backups();
  add("disk", {check_disk(parts_.data_directory, room_in(parts_.data_directory))});
  if (file_exists(backups.folder)) add("disk", {check_disk(backups.folder, room_in(backups.folder))});
  add("backup", check_backups(backups, !parts_.roster, parts_.clock.now()));

  std::vector<ClockLead> leads;
  Findings of_nodes{finding(Finding::State::skipped, "This server is on its own.")};
  if (parts_.roster) {
    const Result<Roster> roster = parts_.roster();
    of_nodes =
        roster ? check_nodes(roster->nodes) : Findings{{Finding::State::fault, roster.error().message}};
    if (roster) leads.push_back({"PostgreSQL", roster->clock_lead});
  }
  if (const std::optional<Instant> time = parts_.authority_time())
    leads.push_back({"the certificate authority", parts_.clock.now() - *time});
  if (call.clock_lead)
    leads.push_back({.other = "the machine that asked", .lead = *call.clock_lead, .is_reliable = false});
  add("clock", check_clock(leads));
  add("nodes", std::move(of_nodes));
  return all;
}

}  // namespace linnet
