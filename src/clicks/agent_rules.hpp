#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clicks/pattern_set.hpp"

namespace linnet {

/// What a User-Agent field tells. The names hold pieces of it, and so may be any bytes.
struct Agent {
  /// As uap-core names them, which is "Other" for one that it does not know.
  std::string browser;
  std::string system;
  /// desktop, mobile, tablet, tv, console, bot or preview. Empty if it is not known.
  std::string_view device;
  bool is_bot = false;
};

/// Reads user agents by the rules of uap-core and crawler-user-agents, which are compiled in. Loading them
/// takes longer than the rest of the start. Any thread may use it.
class AgentRules {
 public:
  static AgentRules load();

  [[nodiscard]] Agent read(std::string_view user_agent) const;
  /// A small part of what `read` costs.
  [[nodiscard]] bool is_bot(std::string_view user_agent) const;

 private:
  /// A name for each pattern, in which $1 stands for its first group.
  struct Names {
    PatternSet patterns;
    std::vector<std::string> names;

    [[nodiscard]] std::string name_for(std::string_view user_agent) const;
  };

  AgentRules(Names browsers, Names systems, Names bots)
      : browsers_(std::move(browsers)), systems_(std::move(systems)), bots_(std::move(bots)) {}

  static Names load_families(std::string_view section, const std::string& name_field);
  static Names load_bots();

  Names browsers_;
  Names systems_;
  Names bots_;
};

}  // namespace linnet
