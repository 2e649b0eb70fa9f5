#include "http/tls/certificates.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "base/system/file.hpp"

namespace linnet::http {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return fmt::format("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

/// Adds the path of each certificate chain in `folder` with that of its key, as certbot, lego, Caddy and
/// Kubernetes name them. Returns false if a folder exists but cannot be listed, as when descriptors have run
/// out.
bool find_pairs(const fs::path& folder, int depth, std::map<std::string, std::string>& pairs) {
  bool is_complete = true;
  std::error_code failure;
  for (fs::directory_iterator next(folder, failure); !failure && next != fs::directory_iterator();
       next.increment(failure)) {
    const fs::path& path = next->path();
    if (path.filename().string().starts_with('.')) continue;
    if (std::error_code ignored; depth > 0 && next->is_directory(ignored))
      is_complete = find_pairs(path, depth - 1, pairs) && is_complete;
    if (path.filename() == "fullchain.pem") pairs[path] = folder / "privkey.pem";
    if (const fs::path key = fs::path(path).replace_extension("key");
        path.extension() == ".crt" && file_exists(key))
      pairs[path] = key;
  }
  return is_complete && (!failure || failure == std::errc::no_such_file_or_directory);
}

}  // namespace

Result<std::unique_ptr<Certificates>> Certificates::open(CertificateFiles files, const Log& log,
                                                         Metrics& metrics,
                                                         std::shared_ptr<const IssuedCertificates> issued) {
  auto self = std::make_unique<Certificates>(std::move(files), log, metrics);
  self->issued_ = std::move(issued);
  self->refresh();
  for (const auto& [file, entry] : self->entries_) {
    if (entry.fault && (file == self->files_.chain || !self->context_)) return *entry.fault;
  }
  if (!self->context_) {
    return invalid(
        "{} has no certificate that can be read. Each is NAME.crt with NAME.key, or fullchain.pem with "
        "privkey.pem, in that folder or one inside it.",
        self->files_.folder);
  }
  self->watcher_.emplace(
      "certificates", Seconds(1),
      [watched = self.get()] {
        watched->refresh();
        return ready<Result<bool>>(false);
      },
      100, Seconds(5));
  return self;
}

Certificates::Certificates(CertificateFiles files, const Log& log, Metrics& metrics)
    : files_(std::move(files)),
      log_(log),
      expiry_(metrics.gauge("linnet_tls_expiry_time_seconds",
                            "When the first of the certificates in use expires, in Unix time.")),
      life_left_(metrics.gauge("linnet_tls_life_left_percent",
                               "The least share of its lifetime that a certificate in use has left.")),
      faults_(
          metrics.gauge("linnet_tls_unusable_certificates", "Certificates whose files cannot be loaded.")) {}

std::shared_ptr<const TlsContext> Certificates::context() const {
  const std::scoped_lock lock(mutex_);
  return context_;
}

void Certificates::refresh() {
  // The context is replaced this often to renew the keys of session tickets, so that a stolen key opens
  // little.
  constexpr std::chrono::hours longest_life{12};
  std::map<std::string, std::string> pairs;
  if (!files_.folder.empty() && !find_pairs(files_.folder, 1, pairs)) {
    for (const auto& [chain_file, entry] : entries_) pairs.try_emplace(chain_file, entry.key_file);
  }
  if (!files_.chain.empty()) pairs[files_.chain] = files_.key.empty() ? files_.chain : files_.key;

  bool has_changed = std::erase_if(entries_, [&](const auto& one) { return !pairs.contains(one.first); }) > 0;
  for (const auto& [chain_file, key_file] : pairs) {
    Entry& entry = entries_[chain_file];
    entry.key_file = key_file;
    has_changed = refresh(chain_file, entry) || has_changed;
  }
  faults_.set(std::ranges::count(entries_, true, [](const auto& one) { return one.second.is_fault_told; }));
  if (has_changed || !context() || std::chrono::steady_clock::now() - published_at_ > longest_life) publish();
  measure();
}

void Certificates::measure() {
  const std::shared_ptr<const TlsContext> in_use = context();
  const std::vector<Validity> all = in_use ? in_use->validities() : std::vector<Validity>();
  const Instant now = SystemClock().now();
  std::int64_t least_left = 100;
  for (const Validity& one : all) least_left = std::min(least_left, one.percent_left(now));
  life_left_.set(least_left);
  expiry_.set(all.empty() ? 0
                          : std::ranges::min(all, {}, &Validity::expires_at).expires_at.time_since_epoch() /
                                Seconds(1));
}

bool Certificates::refresh(const std::string& chain_file, Entry& entry) {
  const std::string stamp = fmt::format("{}/{}", stamp_of(chain_file), stamp_of(entry.key_file));
  const bool is_unchanged = std::exchange(entry.stamp, stamp) == stamp;
  if (is_unchanged && !entry.fault) return false;
  auto loaded = Certificate::load(chain_file, entry.key_file);
  entry.fault = loaded ? std::nullopt : std::optional(loaded.error());
  // A fault is logged only when it is seen twice, since a renewal writes its two files one after the other.
  const bool is_lasting = is_unchanged && !loaded;
  if (!std::exchange(entry.is_fault_told, is_lasting) && is_lasting)
    log_.warning("{}{}", loaded.error().message, entry.certificate ? " The earlier one stays in use." : "");
  if (!loaded) return false;
  if (watcher_) log_.info("Loaded the certificate in {}.", chain_file);
  entry.certificate = std::move(*loaded);
  return true;
}

void Certificates::publish() {
  std::vector<Certificate> certificates;
  for (const auto& [file, entry] : entries_) {
    if (entry.certificate)
      certificates.insert(file == files_.chain ? certificates.begin() : certificates.end(),
                          *entry.certificate);
  }
  published_at_ = std::chrono::steady_clock::now();
  if (certificates.empty() && !issued_) return;
  auto context = std::make_shared<const TlsContext>(std::move(certificates), issued_);
  const std::scoped_lock lock(mutex_);
  context_.swap(context);
}

}  // namespace linnet::http
