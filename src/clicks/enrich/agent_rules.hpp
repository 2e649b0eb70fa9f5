#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clicks/enrich/pattern_set.hpp"

namespace linnet {

/// What a User-Agent header tells. The names may hold pieces of the header, and so may be any bytes.
struct Agent {
  /// The browser and the operating system as uap-core names them, or "Other" if unknown.
  std::string browser;
  std::string system;
  /// desktop, mobile, tablet, tv, console, bot or preview. Empty if it is not known.
  std::string_view device;
  bool is_bot = false;
  /// As `bot_kind_of` gives it.
  std::string_view bot_kind;
};

/// Who sends a user agent.
enum class AgentKind : std::uint8_t {
  person,
  /// A program that tries a link when a person clicks it, before it hands the link to their browser.
  probe,
  preview,
  bot,
};

constexpr bool counts_as_bot(AgentKind kind) { return kind == AgentKind::preview || kind == AgentKind::bot; }

/// Parses user agents by the rules of uap-core and agent_signs.txt, which are compiled in. `load` takes
/// longer than all the rest of the server's start. Any thread may use the loaded rules.
class AgentRules {
 public:
  static AgentRules load();

  [[nodiscard]] Agent read(std::string_view user_agent) const;
  /// Tells only people from bots, at a small part of the cost of `read`.
  [[nodiscard]] AgentKind kind_of(std::string_view user_agent) const;

  /// crawler, preview, monitor or scanner. Empty for a person.
  [[nodiscard]] std::string_view bot_kind_of(std::string_view user_agent) const;

 private:
  /// A name for each pattern, in which $1 stands for its first group.
  struct Names {
    PatternSet patterns;
    std::vector<std::string> names;

    [[nodiscard]] std::string name_for(std::string_view user_agent) const;
  };

  struct Signs {
    /// Parts of a user agent that are blanked out before matching, such as a phone's model.
    PatternSet ignored;
    /// The first of these patterns that matches gives the kind, at the same index in `kinds`.
    PatternSet patterns;
    std::vector<AgentKind> kinds;
    /// These only say what a bot is for.
    PatternSet scanners;
    PatternSet monitors;
  };

  AgentRules(Names browsers, Names systems, Signs signs)
      : browsers_(std::move(browsers)), systems_(std::move(systems)), signs_(std::move(signs)) {}

  static Names load_families(std::string_view section, const std::string& name_field);
  static Signs load_signs();

  Names browsers_;
  Names systems_;
  Signs signs_;
};

}  // namespace linnet
