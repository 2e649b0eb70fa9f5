#include "links/fields/field_table.hpp"

#include <array>

#include "links/fields/field_kinds.hpp"

namespace linnet {
namespace {

/// The field that is one member of a link, with the Kind that says how its values are read, checked and
/// shown.
template <auto member, class Kind>
class MemberField;

template <class Part, class T, T Part::* member, class Kind>
class MemberField<member, Kind> final : public LinkField {
 public:
  MemberField(const FieldTraits& traits, const Kind& kind) : LinkField(traits), kind_(kind) {}

  [[nodiscard]] const void* place_in(const Link& link) const override { return &value_in(link); }
  void copy(const Link& from, Link& to) const override { value_in(to) = value_in(from); }
  [[nodiscard]] bool is_text() const override { return Kind::is_text; }
  [[nodiscard]] bool is_set(const Link& link) const override { return value_in(link) != unset_; }

  bool read_json(Fields& json, std::string_view given_name, Link& link) const override {
    std::optional<T> value = kind_.read(json, given_name);
    if (!value) return false;
    value_in(link) = std::move(*value);
    return true;
  }
  void write_json(JsonWriter& out, const Link& link) const override { kind_.write(out, value_in(link)); }

  Result<> check(Link& link, const FieldRules& rules) const override {
    return kind_.check(value_in(link), rules);
  }
  void add_destinations(const Link& link, std::vector<std::string>& all) const override {
    kind_.add_destinations(value_in(link), all);
  }

  void change_destinations(Link& link, const Retarget& retarget) const override {
    if constexpr (requires { Kind::change_destinations(value_in(link), retarget); })
      Kind::change_destinations(value_in(link), retarget);
  }

  void encode(proto::Writer& out, const Link& link) const override {
    if (is_set(link)) proto::put(out, tag, value_in(link));
  }
  void decode(proto::Reader& in, Link& link) const override { proto::get(in, value_in(link)); }

 private:
  static const T& value_in(const Link& link) { return part_of<Part>(link).*member; }
  static T& value_in(Link& link) { return part_of<Part>(link).*member; }

  Kind kind_;
  T unset_ = value_in(Link());
};

template <auto member, class Kind>
const LinkField* field(const FieldTraits& traits, const Kind& kind) {
  static const MemberField<member, Kind> only(traits, kind);
  return &only;
}

}  // namespace

std::span<const LinkField* const> link_fields() {
  using namespace kinds;
  static const std::array table{
      field<&Link::target>(
          {.name = "long_url", .tag = 1, .column = Column::until_archived, .is_in_summary = true}, Url()),
      field<&Link::title>(
          {.name = "title", .tag = 2, .column = Column::until_archived, .is_in_summary = true},
          Line{.subject = "The title", .most_characters = 1024}),
      field<&Link::tags>({.name = "tags", .tag = 3, .column = Column::always}, Tags()),
      field<&Link::metadata>({.name = "metadata", .tag = 4}, Metadata()),
      field<&Link::redirect_type>({.name = "redirect_type", .tag = 5}, RedirectStatus()),
      field<&LinkOptions::starts_at>({.name = "starts_at", .tag = 6}, Time()),
      field<&Lifecycle::expires_at>({.name = "expires_at", .tag = 7, .column = Column::always}, Time()),
      field<&LinkOptions::max_clicks>({.name = "max_clicks", .tag = 8}, Count{.most = 1'000'000'000'000}),
      field<&LinkOptions::password_hash>({.name = "password", .tag = 9, .is_private = true}, Password()),
      field<&LinkOptions::forward_query>({.name = "forward_query", .tag = 10}, Flag()),
      field<&LinkOptions::forward_path>({.name = "forward_path", .tag = 11}, Flag()),
      field<&LinkOptions::rules>({.name = "rules", .tag = 12}, Rules()),
      field<&LinkOptions::split>({.name = "split", .tag = 13}, Split()),
      field<&Link::notes>({.name = "notes", .tag = 14, .is_for_readers = true},
                          Lines{{.subject = "\"notes\"", .most_characters = 4096}}),
      field<&Link::external_id>({.name = "external_id", .tag = 15, .is_for_readers = true},
                                Line{.subject = "\"external_id\"", .most_characters = 255}),
      field<&Link::aliases>({.name = "aliases", .tag = 16}, Aliases()),
      field<&LinkOptions::expired_url>({.name = "expired_url", .tag = 17}, OptionalUrl()),
  };
  return table;
}

}  // namespace linnet
