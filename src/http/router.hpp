#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <span>

#include "base/text/text.hpp"

namespace linnet::http {

/// Finds what serves a method and a path. Once its routes are added, any thread may use it.
template <class Action>
class Router {
 public:
  struct Match {
    /// Null if no route has this method and path.
    const Action* action = nullptr;
    std::string_view pattern;
    /// The decoded segments that stood for the pattern's placeholders.
    std::vector<std::string> arguments;
    /// If `action` is null, the methods that the path does have, as the Allow header lists them.
    std::string allowed;
  };

  /// In a pattern, {name} stands for one segment, and a last * for all the rest, which is no argument. The
  /// texts must outlive the router.
  void add(std::string_view method, std::string_view pattern, Action action) {
    routes_.push_back({method, pattern, split(pattern, '/'), std::move(action)});
    names_.push_back(std::string(method).append(" ").append(pattern));
  }

  /// The name of each route: its method, a space and its pattern.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// HEAD is served as GET. The first route that fits wins.
  [[nodiscard]] Match match(std::string_view method, std::string_view path) const {
    const std::vector<std::string_view> segments = split(path, '/');
    Match match;
    for (const Route& route : routes_) {
      const std::size_t count =
          route.pattern.back() == "*" ? std::min(route.pattern.size(), segments.size()) : segments.size();
      if (!std::ranges::equal(route.pattern, std::span(segments).first(count), fits)) continue;
      if (route.method != (method == "HEAD" ? "GET" : method)) {
        if (!match.allowed.empty()) match.allowed += ", ";
        match.allowed += route.method == "GET" ? "GET, HEAD" : route.method;
        continue;
      }
      for (std::size_t i = 0; i < count; ++i) {
        if (route.pattern[i].starts_with('{')) match.arguments.push_back(percent_decode(segments[i]));
      }
      match.action = &route.action;
      match.pattern = route.text;
      break;
    }
    return match;
  }

 private:
  struct Route {
    std::string_view method;
    std::string_view text;
    std::vector<std::string_view> pattern;
    Action action;
  };

  static bool fits(std::string_view part, std::string_view segment) {
    return part.starts_with('{') ? !segment.empty() : part == segment || part == "*";
  }

  std::vector<Route> routes_;
  std::vector<std::string> names_;
};

}  // namespace linnet::http
