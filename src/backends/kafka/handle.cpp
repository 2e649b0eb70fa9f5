#include "backends/kafka/handle.hpp"

#include <fmt/ranges.h>

#include "backends/kafka/librdkafka.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::kafka {
namespace {

using Configuration = std::unique_ptr<rd_kafka_conf_t, decltype(&rd_kafka_conf_destroy)>;

Result<> set(const Configuration& configuration, const std::string& name, const std::string& value) {
  std::array<char, 512> cause{};
  const rd_kafka_conf_res_t outcome = rdkafka().rd_kafka_conf_set(configuration.get(), name.c_str(),
                                                                  value.c_str(), cause.data(), cause.size());
  if (outcome == RD_KAFKA_CONF_OK) return Done{};
  if (outcome == RD_KAFKA_CONF_UNKNOWN) return invalid("librdkafka has no property {}.", quote(name));
  return invalid("librdkafka does not take that value for {}.", quote(name));
}

/// What to add to a line about a failed login. Before 2.6.1, librdkafka repeats a nonce in SCRAM, which Kafka
/// 4 refuses as it does a wrong password.
std::string login_advice(const Properties& properties) {
  constexpr int first_sound_version = 0x02'06'01'00;
  const bool uses_scram = std::ranges::any_of(properties, [](const auto& property) {
    return property.first.starts_with("sasl.mechanism") && property.second.starts_with("SCRAM");
  });
  if (!uses_scram || rdkafka().rd_kafka_version() >= first_sound_version) return "";
  return fmt::format(
      " This librdkafka, {}, cannot log in to Kafka 4 with SCRAM, even with the right password. That takes "
      "2.6.1 or later, as in Linnet's image and in Debian 13.",
      rdkafka().rd_kafka_version_str());
}

}  // namespace

Result<std::pair<std::string, std::string>> parse_property(std::string_view text) {
  if (!contains(text, '='))
    return invalid("Each must be NAME=VALUE. If a value has commas, write the list as a JSON array.");
  TRY(load_library<Librdkafka>());
  std::pair property(std::string(trim(cut(text, '=').before)), std::string(cut(text, '=').after));
  TRY(set({rdkafka().rd_kafka_conf_new(), rdkafka().rd_kafka_conf_destroy}, property.first, property.second));
  return property;
}

void Handle::Destroy::operator()(rd_kafka_s* handle) const {
  rdkafka().rd_kafka_destroy_flags(handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

Result<std::unique_ptr<Handle>> Handle::open(Side side, const Options& options, const Properties& defaults,
                                             const Log& log) {
  TRY(load_library<Librdkafka>());
  auto made = std::make_unique<Handle>(log);
  made->login_advice_ = login_advice(options.properties);
  Configuration configuration(rdkafka().rd_kafka_conf_new(), rdkafka().rd_kafka_conf_destroy);
  Properties all{{"bootstrap.servers", fmt::format("{}", fmt::join(options.brokers, ","))},
                 {"client.id", "linnet"},
                 {"log_level", "3"},
                 {"reconnect.backoff.max.ms", "2000"},
                 {"topic.metadata.refresh.interval.ms", "10000"}};
  all.insert(all.end(), defaults.begin(), defaults.end());
  all.insert(all.end(), options.properties.begin(), options.properties.end());
  for (const auto& [name, value] : all) {
    TRY(set(configuration, name, value));
  }

  rdkafka().rd_kafka_conf_set_opaque(configuration.get(), made.get());
  rdkafka().rd_kafka_conf_set_log_cb(configuration.get(), [](const rd_kafka_t* handle, int /*level*/,
                                                             const char* /*facility*/, const char* line) {
    auto* const self = static_cast<Handle*>(rdkafka().rd_kafka_opaque(handle));
    if (self == nullptr) return;
    const bool is_of_login = contains(line, "SASL") && contains(line, "uthentication");
    if ((is_of_login ? self->login_lines_ : self->lines_).admit())
      self->log_.warning("Kafka: {}{}", printable(line), is_of_login ? self->login_advice_ : "");
  });
  if (side == Side::producer) {
    rdkafka().rd_kafka_conf_set_dr_msg_cb(
        configuration.get(), [](rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, auto* self) {
          if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
            static_cast<Handle*>(self)->delivery_failure = rdkafka().rd_kafka_err2str(message->err);
        });
  }

  std::array<char, 512> cause{};
  made->handle_.reset(rdkafka().rd_kafka_new(side == Side::producer ? RD_KAFKA_PRODUCER : RD_KAFKA_CONSUMER,
                                             configuration.get(), cause.data(), cause.size()));
  if (!made->handle_) return invalid("Cannot set up Kafka's client: {}.", cause.data());
  // rd_kafka_new has taken ownership of the configuration.
  std::ignore = configuration.release();
  return made;
}

}  // namespace linnet::kafka
