#include "doctor/machine_checks.hpp"

#include <fmt/ranges.h>

#include "base/text/time_text.hpp"

namespace linnet {
namespace {

using Health = Finding::State;

constexpr std::uint64_t gigabyte = 1'000'000'000;

Finding judge_newest(const BackupState& state, bool is_embedded, Instant now) {
  if (!is_embedded)
    return finding(Health::skipped, "The data is in PostgreSQL. Back it up with that one's own tools.");
  if (state.folder.empty())
    return finding(Health::warning, "There are no daily backups. Set backup.dir to turn them on.");
  if (!state.error.empty())
    return finding(Health::fault,
                   "The last backup failed. {} It is tried again within an hour, or at the next start.",
                   state.error);
  if (state.newest == Instant::min())
    return finding(Health::warning, "{} has no backup yet. The first is being made.", state.folder);
  if (now - state.newest > std::chrono::hours(36))
    return finding(
        Health::fault,
        "The newest backup in {} is from {}. If the server has only just started, the next is being made.",
        state.folder, format_rfc3339(state.newest));
  return finding(Health::ok, "The newest backup in {} is from {}, and was verified then.", state.folder,
                 format_rfc3339(state.newest));
}

}  // namespace

Finding check_disk(const std::string& folder, const Result<DiskRoom>& room) {
  if (!room) return {Health::fault, room.error().message};
  const std::string seen =
      fmt::format("The disk of {} has {:.1f} GB free, of {:.1f}.", folder,
                  static_cast<double>(room->free) / gigabyte, static_cast<double>(room->size) / gigabyte);
  if (room->free < least_free_bytes)
    return {Health::fault,
            seen + " Make room now: on a full disk, no link can be created and clicks are lost."};
  if (room->free < std::clamp(room->size / 20, gigabyte, 10 * gigabyte))
    return {Health::warning, seen + " Make room soon."};
  return {Health::ok, seen};
}

std::optional<Finding> check_store_file(const std::string& path) {
  if (file_exists(path)) return std::nullopt;
  return finding(Health::fault,
                 "{} has been deleted or moved, so all links are lost when the server stops. Save them now "
                 "with \"linnet export\", and then restore a backup.",
                 path);
}

Findings check_backups(const BackupState& state, bool is_embedded, Instant now) {
  Findings findings{judge_newest(state, is_embedded, now)};
  if (!state.predecessor.empty())
    findings.push_back(
        finding(Health::warning,
                "{} is of another store, whose backups ended before this one's began. If this server has "
                "lost its data, stop it and restore that file. Otherwise move that store's backups away.",
                state.predecessor));
  return findings;
}

Findings check_clock(const std::vector<ClockLead>& leads) {
  // An authenticator app's code lasts this long.
  constexpr Seconds most_lead(30);
  if (leads.empty()) return {finding(Health::skipped, "There is no other clock to compare this one with.")};
  Findings findings;
  std::vector<std::string_view> agreeing;
  for (const ClockLead& one : leads) {
    const auto gap = std::chrono::round<Seconds>(std::chrono::abs(one.lead));
    if (gap <= most_lead) {
      agreeing.push_back(one.other);
      continue;
    }
    findings.push_back(
        finding(one.is_reliable ? Health::fault : Health::warning,
                "The server's clock is {} s {} that of {}. A wrong clock spoils expiry, the times of clicks "
                "and authenticator apps. Turn on time synchronization, with \"timedatectl set-ntp true\".",
                gap.count(), one.lead > Milliseconds(0) ? "ahead of" : "behind", one.other));
  }
  if (!agreeing.empty())
    findings.push_back(
        finding(Health::ok, "The server's clock agrees with that of {}.", fmt::join(agreeing, ", and of ")));
  return findings;
}

}  // namespace linnet
