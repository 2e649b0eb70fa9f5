#pragma once

#include <bitset>
#include <optional>

#include "links/fields/field_table.hpp"

namespace linnet {

/// What a caller wants a link to have, not yet checked. A field that is not given stays as it is. Texts are
/// UTF-8.
///
/// A field is named by its member, as in `details.set(&LinkOptions::max_clicks, 5)`.
class LinkDetails {
 public:
  /// Does nothing if there is no value.
  template <class Part, class T>
  LinkDetails& set(T Part::* member, std::type_identity_t<std::optional<T>> value) {
    if (!value) return *this;
    T& place = part_of<Part>(values_).*member;
    place = std::move(*value);
    given_.set(field_at(&place).tag);
    return *this;
  }
  LinkDetails& set_target(std::optional<std::string> url) {
    return url ? set(&Link::target, TargetUrl::trusted(std::move(*url))) : *this;
  }

  /// Null unless a value is given.
  template <class Part, class T>
  [[nodiscard]] const T* get(T Part::* member) const {
    const T& place = part_of<Part>(values_).*member;
    return given_[field_at(&place).tag] ? &place : nullptr;
  }

  /// Takes a field from the member `name` of a JSON object, if it is there. `json` notes a wrong type.
  void read(const LinkField& field, Fields& json, std::string_view name) {
    if (field.read_json(json, name, values_)) given_.set(field.tag);
  }
  /// Takes a field's value from a link.
  void copy(const LinkField& field, const Link& from) {
    field.copy(from, values_);
    given_.set(field.tag);
  }

  /// Asks for the value that a new link has.
  void clear(const LinkField& field) { cleared_.set(field.tag); }
  [[nodiscard]] bool has_or_clears(const LinkField& field) const {
    return given_[field.tag] || cleared_[field.tag];
  }

 private:
  friend class CheckedDetails;

  [[nodiscard]] const LinkField& field_at(const void* place) const;

  Link values_;
  /// By tag.
  std::bitset<most_fields> given_;
  std::bitset<most_fields> cleared_;
};

/// LinkDetails that passed. Creates, edits and imports all go through here, so they share every rule.
class CheckedDetails {
 public:
  static Result<CheckedDetails> check(LinkDetails&& details, const FieldRules& rules);

  /// Refuses what does not go with the rest of the link.
  Result<> apply_to(Link& link) const;
  /// The destinations that it sets.
  [[nodiscard]] std::vector<std::string> destinations() const { return details_.values_.destinations(); }

 private:
  explicit CheckedDetails(LinkDetails&& details) : details_(std::move(details)) {}

  LinkDetails details_;
};

/// A tag as it is stored.
std::string normalise_tag(std::string_view tag);
/// What all spellings of a tag share.
std::string tag_key(std::string_view tag);

}  // namespace linnet
