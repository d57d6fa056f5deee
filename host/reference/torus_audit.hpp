// Recounts one part of the `torus` engine in plain code, and works out the weights from their definition.
#pragma once

#include <array>
#include <vector>

#include "host/search/search.hpp"

namespace queens::reference {

class TorusAudit {
 public:
  // Tries every matrix, for those that take each line through the origin onto another.
  explicit TorusAudit(int side);

  // Each of `pairs` stands for two queens, on it and on its negative. A solution that holds `queens` counts for its
  // whole class if no member of that holds an earlier pair, and it is the least of those that hold the last.
  Count weighted_completions(const std::vector<Square>& queens, const std::vector<Square>& pairs,
                             const Control& control) const;

 private:
  using Squares = std::vector<Square>;

  Square wrapped(int row, int column) const;
  bool clash(Square one, Square other) const;
  Count weight_of(const Squares& solution, const Squares& pairs) const;
  Count complete(Squares& queens, const Squares& open, const Squares& pairs, const Control& control) const;

  int side_;
  std::vector<std::array<int, 4>> maps_;
};

}  // namespace queens::reference
