// The branch and bound on one CPU thread, compiled for each SIMD target. Its arithmetic is the same on all of them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/symmetry.hpp"
#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens::prices {

// Squares are numbered in reading order, and decisions are as in a Division.
class Solver {
 public:
  static constexpr int refuted = -1;
  static constexpr int covered = -2;

  // Gets the pieces that cover every square, placed ones apart, and the squares that the rest may still take; and
  // how many symmetries tie on the decisions, the identity included. Returns whether to go on.
  using Visit = std::function<bool(std::span<const int> taken, std::span<const int> vacant, int ties)>;

  virtual ~Solver() = default;

  // The square to decide next, or one of the two above.
  virtual int examine(std::span<const int> decisions) = 0;
  // False if it was cancelled.
  virtual bool search(std::span<const int> decisions, const Control& control, const Visit& visit) = 0;
  // It learns which squares are best decided first, so without this the order of the visits depends on earlier calls.
  virtual void forget() = 0;
};

// It leaves out a placement if its image under one of the group comes first on the decisions.
std::unique_ptr<Solver> make_solver(const DominateProblem& problem, SymmetryGroup group);

}  // namespace queens::prices
