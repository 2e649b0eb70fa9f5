#include "clicks/enrich/pattern_set.hpp"

#include <re2/filtered_re2.h>

#include <stdexcept>

#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr std::size_t shortest_atom = 3;

}  // namespace

PatternSet::PatternSet(const std::vector<std::string>& patterns)
    : patterns_(std::make_unique<re2::FilteredRE2>(shortest_atom)) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  // Caps each pattern's cache of DFA states, which made-up texts would otherwise keep growing.
  options.set_max_mem(std::int64_t{128} << 10);
  for (const std::string& pattern : patterns) {
    int number = 0;
    if (patterns_->Add(pattern, options, &number) != RE2::NoError)
      throw std::invalid_argument("RE2 refuses the pattern " + pattern);
  }
  patterns_->Compile(&atoms_);
  for (int i = 0; i < std::ssize(atoms_); ++i)
    atoms_by_start_[std::string_view(atoms_[i]).substr(0, shortest_atom)].push_back(i);
}

PatternSet::PatternSet(PatternSet&&) noexcept = default;
PatternSet::~PatternSet() = default;

std::optional<std::size_t> PatternSet::first_match(std::string_view text) const {
  const std::string lower = to_lower(text);
  std::vector<int> present;
  for (std::string_view rest = lower; rest.size() >= shortest_atom; rest.remove_prefix(1)) {
    const auto candidates = atoms_by_start_.find(rest.substr(0, shortest_atom));
    if (candidates == atoms_by_start_.end()) continue;
    std::ranges::copy_if(candidates->second, std::back_inserter(present),
                         [&](int atom) { return rest.starts_with(atoms_[atom]); });
  }
  std::ranges::sort(present);
  present.erase(std::ranges::unique(present).begin(), present.end());
  const int first = patterns_->FirstMatch({text.data(), text.size()}, present);
  return first < 0 ? std::nullopt : std::optional<std::size_t>(first);
}

std::string PatternSet::first_group(std::size_t pattern, std::string_view text) const {
  std::string group;
  RE2::PartialMatch({text.data(), text.size()}, patterns_->GetRE2(static_cast<int>(pattern)), &group);
  return group;
}

std::string PatternSet::blank_out(std::string_view text) const {
  std::string rest(text);
  for (int i = 0; i < patterns_->NumRegexps(); ++i) RE2::GlobalReplace(&rest, patterns_->GetRE2(i), " ");
  return rest;
}

}  // namespace linnet
