// The table of a link's fields. Creates, edits, answers, the audit log, exports, imports and the stored
// record all follow from it. docs/extending.md says how to add one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes/protobuf.hpp"
#include "base/json/json_fields.hpp"
#include "base/json/json_writer.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// Whether a stored link's row has a column for a field, because queries need it. Any other field is in the
/// row's record.
enum class Column : std::uint8_t { none, until_archived, always };

struct FieldTraits {
  /// In JSON, in the audit log and in exports.
  std::string_view name;
  /// In the stored record. It is below `most_fields`, and is never used again for anything else.
  proto::Tag tag = 0;
  Column column = Column::none;
  /// Nobody is shown its value. Answers say "has_NAME", and the audit log only that it changed.
  bool is_private = false;
  /// Only callers who may read links are shown its value. Others can get a link back when they ask for reuse.
  bool is_for_readers = false;
  /// It is shown wherever a link is only mentioned, as in a ranking.
  bool is_in_summary = false;
};

inline constexpr std::size_t most_fields = 64;

/// What a field's value is checked against.
struct FieldRules {
  const TargetPolicy& targets;
  /// The addresses of this service, whose links would loop.
  std::span<const WebUrl> own_bases;
  /// A link that has each field's cleared value.
  const Link& cleared;
};

/// Gives what is to take a destination's place.
using Retarget = std::function<std::string(const std::string&)>;

/// One thing that an owner can set on a link. Each function touches only the field's own member of the links
/// that it is given. Any thread may call.
class LinkField : public FieldTraits {
 public:
  explicit LinkField(const FieldTraits& traits) : FieldTraits(traits) {}
  virtual ~LinkField() = default;

  /// The address of its member, by which LinkDetails finds the field for a member.
  [[nodiscard]] virtual const void* place_in(const Link& link) const = 0;
  virtual void copy(const Link& from, Link& to) const = 0;

  /// Whether its JSON is a string. A table's cell then has it without quotes.
  [[nodiscard]] virtual bool is_text() const = 0;
  /// Takes the member `given_name`. False if that is absent or null, or has the wrong type, which `json`
  /// notes.
  virtual bool read_json(Fields& json, std::string_view given_name, Link& link) const = 0;
  /// Writes the value alone.
  virtual void write_json(JsonWriter& out, const Link& link) const = 0;
  [[nodiscard]] virtual bool is_set(const Link& link) const = 0;

  /// Refuses a bad value, and puts a good one into its stored form.
  virtual Result<> check(Link& link, const FieldRules& rules) const = 0;
  /// Adds the URLs that the field can send a visitor to. They get every safety check.
  virtual void add_destinations(const Link& link, std::vector<std::string>& all) const = 0;
  virtual void change_destinations(Link& link, const Retarget& retarget) const = 0;

  virtual void encode(proto::Writer& out, const Link& link) const = 0;
  virtual void decode(proto::Reader& in, Link& link) const = 0;
};

/// Every field, in the order that answers show them.
std::span<const LinkField* const> link_fields();

/// The part of a link that has the members of `Part`: the link itself, its lifecycle or its options.
template <class Part, class SomeLink>
auto& part_of(SomeLink& link) {
  if constexpr (std::is_same_v<Part, Lifecycle>) {
    return link.lifecycle;
  } else if constexpr (std::is_same_v<Part, LinkOptions>) {
    return link.options;
  } else {
    return link;
  }
}

}  // namespace linnet
