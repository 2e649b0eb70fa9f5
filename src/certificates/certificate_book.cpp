#include "certificates/certificate_book.hpp"

#include "base/crypto/crypto.hpp"
#include "certificates/store/certificate_store.hpp"

namespace linnet {
namespace {

constexpr std::size_t rows_at_once = 200;

}  // namespace

std::shared_ptr<const CertificateBook::Entry> CertificateBook::find(const std::string& name) const {
  static const auto none = std::make_shared<const Entry>(0, CertificateRecord());
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(name);
  return found == entries_.end() ? none : found->second;
}

std::vector<std::pair<std::string, std::shared_ptr<const CertificateBook::Entry>>> CertificateBook::entries()
    const {
  const std::shared_lock lock(mutex_);
  return {entries_.begin(), entries_.end()};
}

Result<bool> CertificateBook::change(const std::string& name, Instant now, const Edit& edit) {
  while (true) {
    const std::shared_ptr<const Entry> old = find(name);
    CertificateRecord record = old->record;
    if (!edit(record)) return false;
    TRY_ASSIGN(const auto replaced, store_.replace({name, old->serial, record.text()}, now).wait());
    install(replaced.row, old->serial);
    if (replaced.is_done) return true;
  }
}

Future<Result<>> CertificateBook::read_news() {
  while (true) {
    CO_TRY_ASSIGN(const auto rows, co_await store_.written_after(read_up_to_, rows_at_once));
    if (!take_page(rows)) co_return Done{};
  }
}

Result<> CertificateBook::catch_up_here() {
  while (true) {
    TRY_ASSIGN(const auto rows, store_.written_after(read_up_to_, rows_at_once).wait());
    if (!take_page(rows)) return Done{};
  }
}

bool CertificateBook::take_page(const std::vector<CertificateRow>& rows) {
  for (const CertificateRow& row : rows) install(row);
  if (!rows.empty()) read_up_to_ = rows.back().serial;
  return rows.size() == rows_at_once;
}

void CertificateBook::install(const CertificateRow& row, std::uint64_t replacing) {
  CertificateRecord record = CertificateRecord::from_text(row.record);
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Entry>& place = entries_[row.name];
  if (place && place->serial >= row.serial && place->serial != replacing) return;
  // A node with another encryption key has replaced it. This one goes on with what it has, or the two would
  // take turns to order.
  if (place && !record.sealed_key.empty() && !key_of(record) && key_of(place->record))
    record.take_certificate_of(place->record);
  place = std::make_shared<const Entry>(row.serial, std::move(record));
  ++version_;
}

std::string CertificateBook::seal_key(const std::string& key) const {
  return seal(sealing_keys_.front(), key);
}

std::optional<std::string> CertificateBook::key_of(const CertificateRecord& record) const {
  for (const std::string& sealing_key : sealing_keys_) {
    if (std::optional<std::string> key = unseal(sealing_key, record.sealed_key)) return key;
  }
  return std::nullopt;
}

bool CertificateBook::is_ours(const std::string& host) const {
  return host == base_host_ || host == "www." + base_host_ ||
         accounts_.directory()->domain_serving(host, base_host_) != nullptr;
}

bool CertificateBook::is_only_www(const std::string& host) const {
  return is_ours(host) && host != base_host_ && accounts_.directory()->custom_domain(host) == nullptr;
}

void CertificateBook::set_abandoned(const std::string& host, bool is_abandoned) {
  const std::scoped_lock lock(mutex_);
  if (is_abandoned) {
    abandoned_.insert(host);
  } else {
    abandoned_.erase(host);
  }
}

bool CertificateBook::is_relied_on(const std::string& host) const {
  if (!is_ours(host)) return false;
  const std::shared_lock lock(mutex_);
  return !abandoned_.contains(host);
}

std::vector<std::string> CertificateBook::failing_hosts() const {
  std::vector<std::string> hosts;
  for (const auto& [host, entry] : entries()) {
    if (!entry->record.error.empty() && is_relied_on(host)) hosts.push_back(host);
  }
  return hosts;
}

Future<std::string> CertificateBook::proof_for(std::string host, std::string token) {
  if (!is_ours(host)) co_return "";
  if (find(host)->record.token != token) std::ignore = co_await catch_up();
  const std::shared_ptr<const Entry> entry = find(host);
  co_return entry->record.token == token ? entry->record.proof : "";
}

std::optional<http::Certificate> CertificateBook::certificate_for(const std::string& host) const {
  const std::string& name = host.empty() ? base_host_ : host;
  const std::shared_ptr<const Entry> entry = find(name);
  if (!entry->record.has_certificate() || !is_ours(name)) return std::nullopt;
  std::call_once(entry->parsed_, [&] {
    if (auto parsed =
            http::Certificate::parse({name, entry->record.chain}, {name, key_of(entry->record).value_or("")}))
      entry->certificate_ = std::move(*parsed);
  });
  return entry->certificate_;
}

std::vector<http::Validity> CertificateBook::validities() const {
  std::vector<http::Validity> all;
  for (const auto& [host, entry] : entries()) {
    if (entry->record.has_certificate() && is_relied_on(host)) all.push_back(entry->record.validity);
  }
  return all;
}

}  // namespace linnet
