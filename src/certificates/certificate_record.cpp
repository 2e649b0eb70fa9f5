#include "certificates/certificate_record.hpp"

#include "accounts/model/record_json.hpp"

namespace linnet {
namespace {

/// The names are stored, so they never change.
void visit_fields(auto& record, const auto& field, const auto& times) {
  field("chain", record.chain);
  field("sealed_key", record.sealed_key);
  field("directory", record.directory);
  field("starts_at", record.validity.starts_at);
  field("expires_at", record.validity.expires_at);
  field("renews_at", record.renews_at);
  field("asks_at", record.asks_at);
  field("ordering_until", record.ordering_until);
  field("token", record.token);
  field("proof", record.proof);
  field("error", record.error);
  field("failures", record.failures);
  field("has_failed_blind", record.has_failed_blind);
  field("retry_at", record.retry_at);
  field("held_until", record.held_until);
  times("ordered", record.ordered);
  times("issued", record.issued);
  field("first_issued_at", record.first_issued_at);
}

}  // namespace

CertificateRecord CertificateRecord::from_text(std::string_view text) {
  const Json object = Json::parse(text).value_or(Json());
  CertificateRecord record;
  visit_fields(record, FieldReader{object}, [&](std::string_view name, std::vector<Instant>& times) {
    for (const Json& item : object[name].items()) {
      if (const auto time = item.string() == nullptr ? std::nullopt : parse_rfc3339(*item.string()))
        times.push_back(*time);
    }
  });
  return record;
}

void CertificateRecord::take_certificate_of(const CertificateRecord& other) {
  chain = other.chain;
  sealed_key = other.sealed_key;
  directory = other.directory;
  validity = other.validity;
  renews_at = other.renews_at;
  asks_at = other.asks_at;
}

std::string CertificateRecord::text() const {
  JsonWriter out;
  visit_fields(*this, FieldWriter{out.begin_object()},
               [&](std::string_view name, const std::vector<Instant>& times) {
                 out.name(name).begin_array();
                 for (const Instant time : times) out.time(time);
                 out.end_array();
               });
  return out.end_object().take();
}

}  // namespace linnet
