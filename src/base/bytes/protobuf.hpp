// Linnet's types as Protocol Buffers, on protozero. Each field has a tag, so a reader passes over what a
// later version has added. Any thread may call.
#pragma once

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/system/clock.hpp"

namespace linnet::proto {

using Tag = protozero::pbf_tag_type;
using Reader = protozero::pbf_reader;
using Writer = protozero::pbf_writer;

/// How a type that is no number, time, text, optional or vector is written. A specialisation has
/// `encode(const T&)` and `decode(std::string_view, T&)`, which a struct inherits from Message.
template <class T>
struct Codec;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;
template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

/// Writes a value as one field. An empty optional writes nothing, and a vector repeats the tag.
template <class T>
void put(Writer& out, Tag tag, const T& value) {
  if constexpr (Number<T>) {
    out.add_uint64(tag, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_same_v<T, Instant>) {
    out.add_int64(tag, value.time_since_epoch().count());
  } else if constexpr (std::is_same_v<T, std::string>) {
    out.add_bytes(tag, value);
  } else if constexpr (is_optional<T>) {
    if (value) put(out, tag, *value);
  } else if constexpr (is_vector<T>) {
    static_assert(!is_optional<typename T::value_type>,
                  "An empty item would lose its place. Wrap it in a struct.");
    for (const auto& item : value) put(out, tag, item);
  } else {
    out.add_bytes(tag, Codec<T>::encode(value));
  }
}

/// Reads the field that `in` is at. A vector gains an item. Call it only under `reads_whole`.
template <class T>
void get(Reader& in, T& value) {
  if constexpr (is_optional<T>) {
    if (!value) value = typename T::value_type{};
    get(in, *value);  // NOLINT(bugprone-unchecked-optional-access)
  } else if constexpr (is_vector<T>) {
    get(in, value.emplace_back());
  } else {
    using enum protozero::pbf_wire_type;
    constexpr bool is_varint = Number<T> || std::is_same_v<T, Instant>;
    if (in.wire_type() != (is_varint ? varint : length_delimited))
      throw protozero::unknown_pbf_wire_type_exception();
    if constexpr (Number<T>) {
      value = static_cast<T>(in.get_uint64());
    } else if constexpr (is_varint) {
      value = Instant(Milliseconds(in.get_int64()));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = in.get_bytes();
    } else {
      const protozero::data_view bytes = in.get_view();
      Codec<T>::decode(std::string_view(bytes.data(), bytes.size()), value);
    }
  }
}

/// Runs `read`, and says whether the bytes that it read were well formed.
template <class Read>
bool reads_whole(const Read& read) {
  try {
    read();
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

/// A member of a struct, and its tag. A tag is never used again for anything else.
template <Tag tag, auto member>
struct Member {};

/// The Codec of a struct. A number, a time or a text that has its default is left out, and an unknown tag is
/// passed over.
template <class... Members>
struct Message;

template <Tag... tags, auto... members>
struct Message<Member<tags, members>...> {
  template <class T>
  static std::string encode(const T& value) {
    static const T usual{};
    std::string bytes;
    Writer out(bytes);
    (put_unless_usual(out, tags, value.*members, usual.*members), ...);
    return bytes;
  }

  template <class T>
  static void decode(std::string_view bytes, T& value) {
    for (Reader in(bytes.data(), bytes.size()); in.next();) {
      const Tag tag = in.tag();
      if (!((tag == tags && (get(in, value.*members), true)) || ...)) in.skip();
    }
  }

 private:
  template <class T>
  static void put_unless_usual(Writer& out, Tag tag, const T& value, const T& usual) {
    if constexpr (Number<T> || std::is_same_v<T, Instant> || std::is_same_v<T, std::string>) {
      if (value == usual) return;
    }
    put(out, tag, value);
  }
};

template <class T>
std::string encode(const T& message) {
  return Codec<T>::encode(message);
}

/// Nothing if the bytes are not well formed.
template <class T>
std::optional<T> decode(std::string_view bytes) {
  T message{};
  if (!reads_whole([&] { Codec<T>::decode(bytes, message); })) return std::nullopt;
  return message;
}

}  // namespace linnet::proto
