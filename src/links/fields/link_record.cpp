#include "links/fields/link_record.hpp"

#include "links/fields/field_table.hpp"

namespace linnet {

template <>
struct proto::Codec<EarlierClicks>
    : Message<Member<1, &EarlierClicks::clicks>, Member<2, &EarlierClicks::bot_clicks>,
              Member<3, &EarlierClicks::logged>, Member<4, &EarlierClicks::log_run>,
              Member<5, &EarlierClicks::log_start>> {};

namespace {

/// The tags of what no owner sets. Those of the fields are below these.
namespace own_tag {
constexpr proto::Tag id = 64;
constexpr proto::Tag domain = 65;
constexpr proto::Tag workspace = 66;
constexpr proto::Tag creator = 67;
constexpr proto::Tag code = 68;
constexpr proto::Tag state = 69;
constexpr proto::Tag is_deleted = 70;
constexpr proto::Tag version = 71;
constexpr proto::Tag clicks_spent = 72;
constexpr proto::Tag created_at = 73;
/// Left out where it is the same as `created_at`.
constexpr proto::Tag updated_at = 74;
constexpr proto::Tag earlier_clicks = 75;
constexpr proto::Tag alias_of = 76;
static_assert(id >= most_fields);
}  // namespace own_tag

bool is_in(RecordScope scope, const LinkField& field) {
  if (scope == RecordScope::row) return field.column == Column::none;
  return scope == RecordScope::whole || field.column != Column::always;
}

void put_identity_and_state(proto::Writer& out, const Link& link) {
  proto::put(out, own_tag::domain, link.domain);
  proto::put(out, own_tag::workspace, link.workspace);
  proto::put(out, own_tag::creator, link.creator);
  proto::put(out, own_tag::code, link.code.text());
  if (link.lifecycle.state != LinkState::active) proto::put(out, own_tag::state, link.lifecycle.state);
  if (link.lifecycle.is_deleted) proto::put(out, own_tag::is_deleted, true);
  proto::put(out, own_tag::version, link.version);
  if (link.clicks_spent > 0) proto::put(out, own_tag::clicks_spent, link.clicks_spent);
  proto::put(out, own_tag::created_at, link.created_at);
}

/// False if this version does not know the tag.
bool get_known(proto::Reader& in, Link& link) {
  switch (in.tag()) {
    case own_tag::id: proto::get(in, link.id); return true;
    case own_tag::domain: proto::get(in, link.domain); return true;
    case own_tag::workspace: proto::get(in, link.workspace); return true;
    case own_tag::creator: proto::get(in, link.creator); return true;
    case own_tag::state: proto::get(in, link.lifecycle.state); return true;
    case own_tag::is_deleted: proto::get(in, link.lifecycle.is_deleted); return true;
    case own_tag::version: proto::get(in, link.version); return true;
    case own_tag::clicks_spent: proto::get(in, link.clicks_spent); return true;
    case own_tag::updated_at: proto::get(in, link.updated_at); return true;
    case own_tag::earlier_clicks: proto::get(in, link.options.earlier); return true;
    case own_tag::alias_of: proto::get(in, link.alias_of); return true;
    case own_tag::created_at:
      proto::get(in, link.created_at);
      link.updated_at = link.created_at;
      return true;
    case own_tag::code: {
      std::string text;
      proto::get(in, text);
      link.code = Code::trusted(std::move(text));
      return true;
    }
    default: break;
  }
  for (const LinkField* const field : link_fields()) {
    if (field->tag != in.tag()) continue;
    field->decode(in, link);
    return true;
  }
  return false;
}

}  // namespace

std::string encode_record(const Link& link, RecordScope scope) {
  std::string record;
  proto::Writer out(record);
  if (scope != RecordScope::row) proto::put(out, own_tag::id, link.id);
  if (scope == RecordScope::whole) put_identity_and_state(out, link);
  if (scope != RecordScope::archive) {
    if (link.updated_at != link.created_at) proto::put(out, own_tag::updated_at, link.updated_at);
    if (link.options.earlier != EarlierClicks())
      proto::put(out, own_tag::earlier_clicks, link.options.earlier);
    if (link.is_alias()) proto::put(out, own_tag::alias_of, link.alias_of);
  }
  for (const LinkField* const field : link_fields()) {
    if (is_in(scope, *field)) field->encode(out, link);
  }
  record += link.unknown_fields;
  return record;
}

void proto::Codec<Link>::decode(std::string_view record, Link& link) {
  Reader in(record.data(), record.size());
  for (const char* start = record.data(); in.next(); start = in.data().data()) {
    if (get_known(in, link)) continue;
    in.skip();
    link.unknown_fields.append(start, in.data().data());
  }
  // An archived link's row has its count of clicks, and its archive has their limit.
  if (link.options.max_clicks > 0) link.set_clicks_spent(link.clicks_spent);
}

bool decode_record(std::string_view record, Link& link) {
  return proto::reads_whole([&] { proto::Codec<Link>::decode(record, link); });
}

Link without_archived_part(Link link) {
  const Link blank;
  for (const LinkField* const field : link_fields()) {
    if (is_in(RecordScope::archive, *field)) field->copy(blank, link);
  }
  link.unknown_fields.clear();
  return link;
}

}  // namespace linnet
