#pragma once

#include <vector>

#include "clicks/columns/click_columns.hpp"

namespace linnet {

/// A ClickFilter, worked out for each value of one segment's Dictionary. Any thread may use it.
class ColumnFilter {
 public:
  ColumnFilter(const ClickFilter& filter, const Dictionary& dictionary) {
    for (const Trait trait : filter.traits()) {
      Test& test = tests_.emplace_back(Test{trait});
      for (const std::string_view value : dictionary.values(trait))
        test.passes.push_back(filter.admits(trait, value) ? 1 : 0);
    }
  }

  void narrow(const ClickColumns& block, RowList& rows) const {
    for (const Test& test : tests_) {
      rows.keep([column = block.traits[test.trait], passes = std::span(test.passes)](std::size_t row) {
        const std::uint64_t index = column[row];
        return index < passes.size() && passes[index] != 0;
      });
    }
  }

 private:
  struct Test {
    Trait trait;
    /// By a value's index.
    std::vector<std::uint8_t> passes;
  };

  std::vector<Test> tests_;
};

}  // namespace linnet
