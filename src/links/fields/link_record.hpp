// A link as tagged bytes. Rows, archives, idempotency answers, Redis and the region wire all use this one
// record. docs/reference/storage.md has the format.
#pragma once

#include <optional>

#include "base/bytes/protobuf.hpp"
#include "links/model/creation.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// How much of a link a record has.
enum class RecordScope : std::uint8_t {
  /// All of it: for Redis, other regions and the answers under idempotency keys.
  whole,
  /// What a row has no column for.
  row,
  /// The id, and what archiving takes out of a row.
  archive,
};

std::string encode_record(const Link& link, RecordScope scope);
/// Gives `link` what the record has, and keeps the tags that this version does not know. False if the record
/// is damaged, and then the link means nothing.
[[nodiscard]] bool decode_record(std::string_view record, Link& link);

/// What stays in a link's row once the rest is in an archive.
Link without_archived_part(Link link);

template <>
struct proto::Codec<Link> {
  static std::string encode(const Link& link) { return encode_record(link, RecordScope::whole); }
  static void decode(std::string_view record, Link& link);
};

template <>
struct proto::Codec<Created>
    : Message<Member<1, &Created::link>, Member<2, &Created::was_reused>, Member<3, &Created::is_replay>> {};

}  // namespace linnet
