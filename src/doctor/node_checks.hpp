// The doctor's check that a cluster's nodes agree.
#pragma once

#include <map>

#include "base/system/clock.hpp"
#include "doctor/finding.hpp"

namespace linnet {

/// What a node of a cluster tells the others about itself.
struct NodeReport {
  /// A secret's value is this, and then a hash.
  static constexpr char secret_mark = '#';

  /// What is damaged or missing is empty.
  static NodeReport from_text(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// For people: its machine's name and its port.
  std::string name;
  std::string version;
  /// Those that must be the same on every node that reports them.
  std::map<std::string, std::string> settings;
};

/// The nodes that are running.
struct Roster {
  std::vector<NodeReport> nodes;
  /// How far this node's clock is ahead of the database's.
  Milliseconds clock_lead{};
};

Findings check_nodes(const std::vector<NodeReport>& nodes);

}  // namespace linnet
