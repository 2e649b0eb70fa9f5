#pragma once

#include <librdkafka/rdkafka.h>

#include "base/system/shared_library.hpp"

namespace linnet::kafka {

/// The functions of librdkafka, which is loaded at run time. Any thread may call them through `rdkafka()`,
/// once `load_library<Librdkafka>()` has succeeded.
struct Librdkafka : SharedLibrary {
  Librdkafka() : SharedLibrary("librdkafka.so.1", "librdkafka1") {}

  LINNET_FUNCTION(rd_kafka_assignment);
  LINNET_FUNCTION(rd_kafka_commit);
  LINNET_FUNCTION(rd_kafka_committed);
  LINNET_FUNCTION(rd_kafka_conf_destroy);
  LINNET_FUNCTION(rd_kafka_conf_new);
  LINNET_FUNCTION(rd_kafka_conf_set);
  LINNET_FUNCTION(rd_kafka_conf_set_dr_msg_cb);
  LINNET_FUNCTION(rd_kafka_conf_set_log_cb);
  LINNET_FUNCTION(rd_kafka_conf_set_opaque);
  LINNET_FUNCTION(rd_kafka_consumer_close_queue);
  LINNET_FUNCTION(rd_kafka_consumer_closed);
  LINNET_FUNCTION(rd_kafka_consumer_poll);
  LINNET_FUNCTION(rd_kafka_destroy_flags);
  LINNET_FUNCTION(rd_kafka_err2str);
  LINNET_FUNCTION(rd_kafka_error_destroy);
  LINNET_FUNCTION(rd_kafka_flush);
  LINNET_FUNCTION(rd_kafka_get_watermark_offsets);
  LINNET_FUNCTION(rd_kafka_last_error);
  LINNET_FUNCTION(rd_kafka_message_destroy);
  LINNET_FUNCTION(rd_kafka_message_errstr);
  LINNET_FUNCTION(rd_kafka_new);
  LINNET_FUNCTION(rd_kafka_opaque);
  LINNET_FUNCTION(rd_kafka_version);
  LINNET_FUNCTION(rd_kafka_version_str);
  LINNET_FUNCTION(rd_kafka_poll);
  LINNET_FUNCTION(rd_kafka_poll_set_consumer);
  LINNET_FUNCTION(rd_kafka_position);
  LINNET_FUNCTION(rd_kafka_produce);
  LINNET_FUNCTION(rd_kafka_purge);
  LINNET_FUNCTION(rd_kafka_query_watermark_offsets);
  LINNET_FUNCTION(rd_kafka_queue_destroy);
  LINNET_FUNCTION(rd_kafka_queue_get_consumer);
  LINNET_FUNCTION(rd_kafka_subscribe);
  LINNET_FUNCTION(rd_kafka_topic_destroy);
  LINNET_FUNCTION(rd_kafka_topic_new);
  LINNET_FUNCTION(rd_kafka_topic_partition_list_add);
  LINNET_FUNCTION(rd_kafka_topic_partition_list_destroy);
  LINNET_FUNCTION(rd_kafka_topic_partition_list_new);
};

inline const Librdkafka& rdkafka() { return functions_of<Librdkafka>(); }

}  // namespace linnet::kafka
