#include "certificates/issuer.hpp"

#include <thread>

#include "base/crypto/crypto.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

constexpr std::chrono::minutes longest_order{3};

/// Whether a record holds nothing that a host which came back could use, or that the limits count.
bool is_spent(const CertificateRecord& record, Instant now) {
  return !record.is_valid(now) && !record.ordered.empty() && record.ordered.back() < now - week;
}

void end_order(CertificateRecord& record) {
  record.ordering_until = Instant::min();
  record.token.clear();
  record.proof.clear();
}

}  // namespace

bool can_be_issued(const std::string& host) {
  const Result<Host> name = Host::parse(host);
  return name && !name->address() && contains(host, '.');
}

bool is_served_from_files(const http::Certificates& files, const std::string& host, Instant now) {
  const std::optional<http::Certificate> certificate = files.context()->file_for(host);
  return certificate && certificate->expires_at() - now > certificate->validity().lifetime() / 6;
}

Issuer::Issuer(const Parts& parts, const AcmeOptions& options, std::string user_agent, bool has_peers,
               Metrics& metrics)
    : parts_(parts),
      directory_url_(options.directory),
      has_peers_(has_peers),
      client_(options, std::move(user_agent), [this] { return parts_.probe.is_stopping(); }),
      issued_(metrics.counter("linnet_acme_orders_total", "Orders for certificates, by their outcome.",
                              R"(outcome="issued")")),
      failed_(metrics.counter("linnet_acme_orders_total", "Orders for certificates, by their outcome.",
                              R"(outcome="failed")")),
      failing_(metrics.gauge("linnet_acme_failing_hosts",
                             "Hosts whose last attempt to get a certificate failed.")) {}

bool Issuer::step() {
  const SteadyTime start = std::chrono::steady_clock::now();
  if (start < rested_at_) return false;
  const Instant now = parts_.clock.now();
  const std::shared_ptr<const Directory> directory = parts_.accounts.directory();
  const std::uint64_t version = parts_.book.version();
  if (!has_news_.exchange(false) && directory == directory_ && version == book_version_ && now < next_pass_)
    return false;
  directory_ = directory;
  book_version_ = version;

  failing_.set(std::ssize(parts_.book.failing_hosts()));
  const std::vector<Job> jobs = due_jobs(*directory, now);
  OrderBudget budget = take_stock(*directory, now);
  const SteadyTime planned = std::chrono::steady_clock::now();
  // Planning looks at every host, and with many thousands must not take much of a core.
  rested_at_ = planned + std::min<SteadyTime::duration>((planned - start) * 20, Seconds(10));
  const SteadyTime end = std::max(rested_at_, planned + Seconds(5));
  for (const Job& job : jobs) {
    if (parts_.probe.is_stopping()) return false;
    if (std::chrono::steady_clock::now() > end) return true;
    served_at_[job.workspace] = parts_.clock.now();
    run(job, budget);
  }
  return false;
}

std::vector<Issuer::Job> Issuer::all_jobs(const Directory& directory) const {
  std::vector<Job> jobs;
  const std::string& base_host = parts_.book.base_host();
  const auto add = [&](const std::string& host, WorkspaceId workspace) {
    if (!can_be_issued(host)) return;
    jobs.push_back({host, workspace});
    if (const std::string www = "www." + host; !host.starts_with("www.") && parts_.book.is_only_www(www))
      jobs.push_back({.host = www, .workspace = workspace, .is_www = true});
  };
  add(base_host, first_workspace);
  std::vector<const Domain*> domains = directory.custom_domains();
  std::ranges::sort(domains, std::greater(), &Domain::created_at);
  for (const Domain* const domain : domains) {
    if (domain->host != base_host) add(domain->host, domain->workspace);
  }
  return jobs;
}

std::vector<Issuer::Job> Issuer::due_jobs(const Directory& directory, Instant now) {
  // Changes to the operator's files are noticed within this time.
  next_pass_ = now + std::chrono::minutes(1);
  std::vector<Job> due;
  std::map<std::pair<WorkspaceId, Job::Rank>, std::size_t> places;
  for (Job& job : all_jobs(directory)) {
    const Instant time = due_at(job.host, now);
    next_pass_ = std::min(next_pass_, time);
    if (time > now) continue;
    if (job.is_www) job.rank = Job::Rank::www;
    if (parts_.book.find(job.host)->record.is_valid(now)) job.rank = Job::Rank::renewal;
    if (job.host == parts_.book.base_host()) job.rank = Job::Rank::base;
    job.place = places[{job.workspace, job.rank}]++;
    due.push_back(std::move(job));
  }
  std::ranges::stable_sort(
      due, {}, [&](const Job& job) { return std::tuple(job.rank, job.place, served_at_[job.workspace]); });
  return due;
}

Instant Issuer::needed_at(const CertificateRecord& record) const {
  const bool may_stay =
      record.has_certificate() && record.directory == directory_url_ && parts_.book.key_of(record);
  return may_stay ? record.renews_at : Instant::min();
}

Instant Issuer::order_due_at(const CertificateRecord& record) const {
  // After a blind failure, DNS is watched meanwhile, and `may_order` sees to the back-off.
  return std::max({needed_at(record), has_peers_ ? record.ordering_until : Instant::min(),
                   record.has_failed_blind ? Instant::min() : record.retry_at, earliest_order(record)});
}

Instant Issuer::due_at(const std::string& host, Instant now) const {
  if (is_served_from_files(parts_.files, host, now)) return Instant::max();
  const std::shared_ptr<const CertificateBook::Entry> entry = parts_.book.find(host);
  const CertificateRecord& record = entry->record;
  const Instant asks_at =
      record.directory == directory_url_ && now < record.renews_at ? record.asks_at : Instant::max();
  return std::max(wait_of(host).until, std::min(asks_at, order_due_at(record)));
}

OrderBudget Issuer::take_stock(const Directory& directory, Instant now) {
  OrderBudget budget(now);
  for (const auto& [host, entry] : parts_.book.entries()) {
    const Domain* const domain = directory.domain_serving(host, parts_.book.base_host());
    budget.count(host, domain == nullptr ? first_workspace : domain->workspace, entry->record);
    const bool is_forgotten = is_spent(entry->record, now) && !parts_.book.is_ours(host);
    if (is_forgotten || !entry->record.error.empty()) tidy(host, now);
  }
  return budget;
}

void Issuer::tidy(const std::string& host, Instant now) {
  std::ignore = parts_.book.change(host, now, [&](CertificateRecord& record) {
    if (is_spent(record, now) && !parts_.book.is_ours(host)) {
      record = {};
      return true;
    }
    const bool is_served = needed_at(record) > now || is_served_from_files(parts_.files, host, now);
    return is_served && !std::exchange(record.error, "").empty();
  });
}

void Issuer::run(const Job& job, OrderBudget& budget) {
  const std::string& host = job.host;
  const Instant now = parts_.clock.now();
  if (!parts_.book.is_ours(host) || due_at(host, now) > now) return;
  const std::shared_ptr<const CertificateBook::Entry> entry = parts_.book.find(host);
  if (order_due_at(entry->record) > now) return ask_for_advice(host, entry->record);

  const Pointing pointing = parts_.probe.look_at(host);
  if (parts_.probe.is_stopping() || !may_order(job, pointing)) return;
  if (const Result<> ready = sign_in(); !ready) return note_outage(host, ready.error());
  if (!budget.take(host, job.workspace, job.rank <= Job::Rank::renewal))
    return wait(host, Wait::For::limit, now + std::chrono::minutes(10));
  order(host, pointing.state != Pointing::State::here);
}

void Issuer::ask_for_advice(const std::string& host, const CertificateRecord& record) {
  const Result<> read = client_.read_directory();
  const Result<acme::Client::Advice> advice = read ? client_.advice_for(record.chain) : read.error();
  const Instant now = parts_.clock.now();
  const Result<bool> stored = parts_.book.change(host, now, [&](CertificateRecord& latest) {
    if (latest.chain != record.chain) return false;
    latest.asks_at = now + pause_between_asks(advice ? advice->retry_after : Seconds(0), latest.validity);
    if (advice)
      latest.renews_at = renewal_in(advice->window, latest.validity, latest.renews_at, random_number());
    return true;
  });
  if (!stored) wait(host, Wait::For::authority, now + Seconds(30));
}

bool Issuer::may_order(const Job& job, const Pointing& pointing) {
  const Instant now = parts_.clock.now();
  const bool is_base = job.rank == Job::Rank::base;
  parts_.book.set_abandoned(job.host, !is_base && pointing.leads_away());
  if (pointing.state == Pointing::State::here) return true;
  // The operator has said that the base URL's host is ours, and DNS may look otherwise from inside.
  const bool may_be_ours =
      is_base || (!pointing.leads_away() && (!job.is_www || !pointing.addresses.empty()));
  const Instant retry_at = parts_.book.find(job.host)->record.retry_at;
  if (may_be_ours && now >= retry_at) return true;

  const Wait earlier = wait_of(job.host);
  const bool is_new = earlier.since == Instant::min() || earlier.cause != Wait::For::dns;
  if (is_new && !job.is_www)
    parts_.log.info("The certificate for {} waits for its DNS. {}", job.host, pointing.cause);
  const Instant next = now + std::clamp<Milliseconds>(is_new ? Seconds(0) : (now - earlier.since) / 4,
                                                      Seconds(5), std::chrono::hours(job.is_www ? 6 : 1));
  wait(job.host, Wait::For::dns, may_be_ours ? std::min(next, retry_at) : next);
  return false;
}

Result<> Issuer::sign_in() {
  const Instant now = parts_.clock.now();
  if (outage_ && now < outage_until_) return *outage_;
  TRY(client_.read_directory());
  CertificateBook& book = parts_.book;
  TRY(book.change(directory_url_, now, [&](CertificateRecord& account) {
    if (book.key_of(account)) return false;
    account.sealed_key = book.seal_key(acme::PrivateKey::generate().pem());
    return true;
  }));
  TRY_ASSIGN(auto key,
             acme::PrivateKey::from_pem(book.key_of(book.find(directory_url_)->record).value_or("")));
  TRY_ASSIGN(const bool is_new, client_.sign_in(std::move(key)));
  if (is_new)
    parts_.log.info("Made an account at {}, and agreed to its terms: {}", directory_url_,
                    client_.terms_url());
  return Done{};
}

void Issuer::order(const std::string& host, bool is_blind) {
  const Instant began = parts_.clock.now();
  CertificateBook& book = parts_.book;
  std::string old_chain;
  const Result<bool> claimed = book.change(host, began, [&](CertificateRecord& record) {
    if (order_due_at(record) > began) return false;
    old_chain = record.directory == directory_url_ ? record.chain : "";
    record.ordering_until = began + longest_order;
    for (auto* const times : {&record.ordered, &record.issued})
      std::erase_if(*times, [&](Instant time) { return time < began - week; });
    record.ordered.push_back(began);
    return true;
  });
  if (!claimed) return wait(host, Wait::For::authority, began + Seconds(5));
  if (!*claimed) return;
  end_wait(host);
  parts_.log.info("Ordering a certificate for {}.", host);

  const Result<acme::Client::Order> placed = client_.place(host, old_chain);
  if (!placed && placed.error().code == ErrorCode::unavailable) {
    finish(host, [&](CertificateRecord& record) { return std::erase(record.ordered, began) > 0; });
    return note_outage(host, placed.error());
  }
  outage_.reset();
  const acme::Client::Publish publish = [&](const std::string& token, const std::string& proof) -> Result<> {
    TRY(book.change(host, parts_.clock.now(), [&](CertificateRecord& record) {
      record.token = token;
      record.proof = proof;
      return true;
    }));
    return Done{};
  };
  const Result<acme::Client::Issued> issued = placed ? client_.fulfil(*placed, publish) : placed.error();
  const Result<> stored = issued ? store(host, began, *issued) : issued.error();
  if (!stored) note_failure(host, stored.error(), is_blind);
}

void Issuer::finish(const std::string& host, const CertificateBook::Edit& edit) {
  const auto ending = [&](CertificateRecord& record) {
    end_order(record);
    return edit(record);
  };
  while (!parts_.book.change(host, parts_.clock.now(), ending) && !parts_.probe.is_stopping())
    std::this_thread::sleep_for(Seconds(1));
}

Result<> Issuer::store(const std::string& host, Instant began, const acme::Client::Issued& issued) {
  TRY_ASSIGN(const auto certificate,
             http::Certificate::parse({"the authority's answer", issued.chain}, {"the order", issued.key}));
  if (std::ranges::count(certificate.names(), host) == 0 || !is_utf8(issued.chain) ||
      contains(issued.chain, '\0'))
    return forbidden("The authority's answer is not a certificate for this host.");
  const http::Validity validity = certificate.validity();
  finish(host, [&](CertificateRecord& record) {
    record = {.chain = issued.chain,
              .sealed_key = parts_.book.seal_key(issued.key),
              .directory = directory_url_,
              .validity = validity,
              .renews_at = usual_renewal(validity),
              .asks_at = client_.gives_advice() ? began : Instant::max(),
              .ordered = record.ordered,
              .issued = record.issued,
              .first_issued_at = std::min(record.first_issued_at, began)};
    record.issued.push_back(began);
    return true;
  });
  issued_.add();
  parts_.log.info("Got a certificate for {}, which is valid until {}.", host,
                  format_rfc3339(validity.expires_at));
  return Done{};
}

void Issuer::note_failure(const std::string& host, const Error& error, bool is_blind) {
  if (parts_.probe.is_stopping()) return finish(host, [](CertificateRecord& /*record*/) { return true; });
  const Instant now = parts_.clock.now();
  Instant next_try;
  finish(host, [&](CertificateRecord& record) {
    record.error = error.message;
    ++record.failures;
    record.has_failed_blind = is_blind;
    const bool is_told_to_wait = error.retry_after > Seconds(0);
    record.held_until = is_told_to_wait ? now + std::min<Seconds>(error.retry_after, week) : Instant::min();
    record.retry_at = is_told_to_wait ? record.held_until : now + back_off(record, now);
    next_try = std::max(record.retry_at, earliest_order(record));
    return true;
  });
  failed_.add();
  parts_.log.warning(
      "Cannot get a certificate for {}. {} The next try is at {}{}.", host, error.message,
      format_rfc3339(next_try),
      is_blind && error.retry_after == Seconds(0) ? ", or as soon as the host is seen to point here" : "");
}

void Issuer::note_outage(const std::string& host, const Error& error) {
  if (parts_.probe.is_stopping()) return;
  const Instant now = parts_.clock.now();
  if (!outage_ || now >= outage_until_) {
    outage_pause_ =
        outage_ ? std::min<Milliseconds>(outage_pause_ * 2, std::chrono::minutes(10)) : Seconds(5);
    outage_until_ = now + std::max<Milliseconds>(outage_pause_,
                                                 std::min<Seconds>(error.retry_after, std::chrono::days(1)));
    outage_ = error;
    parts_.log.warning("Cannot get a certificate for {}. {} The next try is at {}.", host, error.message,
                       format_rfc3339(outage_until_));
  }
  wait(host, Wait::For::authority, outage_until_);
  std::ignore = parts_.book.change(host, now, [&](CertificateRecord& record) {
    return order_due_at(record) <= now && std::exchange(record.error, error.message) != error.message;
  });
}

void Issuer::wait(const std::string& host, Wait::For cause, Instant until) {
  const std::scoped_lock lock(mutex_);
  Wait& entry = waits_[host];
  if (entry.since == Instant::min() || entry.cause != cause) entry = {cause, parts_.clock.now()};
  entry.until = until;
}

Issuer::Wait Issuer::wait_of(const std::string& host) const {
  const std::scoped_lock lock(mutex_);
  const auto found = waits_.find(host);
  return found == waits_.end() ? Wait() : found->second;
}

void Issuer::end_wait(const std::string& host) {
  const std::scoped_lock lock(mutex_);
  waits_.erase(host);
  has_news_ = true;
}

}  // namespace linnet
