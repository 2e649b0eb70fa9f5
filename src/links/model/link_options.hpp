#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes/varint.hpp"
#include "base/system/clock.hpp"

namespace linnet {

/// A target for the visitors who meet all of its conditions. Each list has commas between its items, and is
/// met by any of them, or by everybody if it is empty.
template <class Text>
struct BasicRule {
  Text countries;
  Text devices;
  Text systems;
  Text languages;
  Instant from = Instant::min();
  Instant until = Instant::max();
  Text target;

  bool operator==(const BasicRule&) const = default;
};

template <class Text>
struct BasicVariant {
  Text target;
  std::uint32_t weight = 1;

  bool operator==(const BasicVariant&) const = default;
};

using Rule = BasicRule<std::string>;
using Variant = BasicVariant<std::string>;

/// The clicks that an imported link had elsewhere.
struct EarlierClicks {
  /// These two are of those that the click store does not hold.
  std::uint64_t clicks = 0;
  std::uint64_t bot_clicks = 0;
  /// How many more it was given from a log, as which run, and from which of its rows on.
  std::uint64_t logged = 0;
  std::uint64_t log_run = 0;
  std::uint64_t log_start = 0;

  bool operator==(const EarlierClicks&) const = default;
};

/// What most links do without.
struct LinkOptions {
  static constexpr Instant always = Instant::min();
  /// Of the encoded form, which must fit in a cache entry.
  static constexpr std::size_t max_bytes = 40'000;

  Instant starts_at = always;
  /// Zero for no limit.
  std::uint64_t max_clicks = 0;
  std::string password_hash;
  bool forward_query = false;
  bool forward_path = false;
  std::vector<Rule> rules;
  std::vector<Variant> split;
  /// Where it leads once it is expired or used up. Empty if nowhere.
  std::string expired_url;
  EarlierClicks earlier;

  /// Only what decides where a visitor goes.
  [[nodiscard]] LinkOptions behaviour() const {
    LinkOptions copy = *this;
    copy.earlier = {};
    return copy;
  }

  /// The behaviour, in the form that the memory cache holds and OptionsView reads. It is empty for a link
  /// with none. PostgreSQL keeps it too, to find links that behave alike, so a new part goes at the end and
  /// only where it is set.
  /// The cache also needs the link's `aliases`.
  [[nodiscard]] std::string encode(std::span<const std::string> aliases = {}) const;
  static LinkOptions decode(std::string_view bytes);

  bool operator==(const LinkOptions&) const = default;
};

/// Encoded options, read in place, so that a redirect allocates nothing for them.
class OptionsView {
 public:
  explicit OptionsView(std::string_view bytes) {
    if (!bytes.empty()) read(bytes);
  }

  Instant starts_at = LinkOptions::always;
  std::uint64_t max_clicks = 0;
  std::string_view password_hash;
  bool forward_query = false;
  bool forward_path = false;
  std::string_view expired_url;

  [[nodiscard]] bool has_alias(std::string_view alias) const;

  /// Whether only a visit that is let through may learn the target.
  [[nodiscard]] bool is_guarded() const { return max_clicks > 0 || !password_hash.empty(); }
  /// Whether visitors may be sent to different targets.
  [[nodiscard]] bool varies() const { return !rules_.empty() || !split_.empty(); }
  // NOLINTBEGIN(modernize-use-nodiscard): with nothing wanted, these just go through them all.
  /// Each calls `is_wanted` in order, and gives the first for which it is true.
  template <class IsWanted>
  std::optional<BasicRule<std::string_view>> find_rule(const IsWanted& is_wanted) const {
    for (VarintReader in(rules_); !in.at_end() && !in.failed();) {
      const BasicRule<std::string_view> rule{in.read_text(),
                                             in.read_text(),
                                             in.read_text(),
                                             in.read_text(),
                                             read_time(in, Instant::min()),
                                             read_time(in, Instant::max()),
                                             in.read_text()};
      if (is_wanted(rule)) return rule;
    }
    return std::nullopt;
  }
  template <class IsWanted>
  std::optional<BasicVariant<std::string_view>> find_variant(const IsWanted& is_wanted) const {
    for (VarintReader in(split_); !in.at_end() && !in.failed();) {
      const BasicVariant<std::string_view> variant{in.read_text(), static_cast<std::uint32_t>(in.read())};
      if (is_wanted(variant)) return variant;
    }
    return std::nullopt;
  }
  // NOLINTEND(modernize-use-nodiscard)
 private:
  void read(std::string_view bytes);
  static Instant read_time(VarintReader& in, Instant none) {
    return in.read() == 0 ? none : Instant(Milliseconds(in.read()));
  }

  std::string_view rules_;
  std::string_view split_;
  std::string_view aliases_;
};

}  // namespace linnet
