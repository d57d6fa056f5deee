// Completes a partial placement in every way that might be within a bound, for audits. Brute force would never get
// through a part of a large search, so this prunes, but in the plainest way and on masks made by position.hpp.
#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <vector>

#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens::reference {

class Completer {
 public:
  // The problem has exactly its `pieces`.
  explicit Completer(const DominateProblem& problem) : problem_(problem) {}

  // Visits, once each, a set of placements that includes every legal one within the bound that has the `taken` pieces
  // and draws the rest from `candidates`. False if it was cancelled.
  using Visit = std::function<void(const Placement&)>;
  bool run(Placement taken, const Placement& candidates, const Control& control, const Visit& visit);

 private:
  using Squares = std::bitset<max_side * max_side>;
  struct Candidate {
    PlacedPiece placed;
    const Squares* covers;
    int gain = 0;
  };

  Squares left_safe(const Placement& placement, bool x_ray) const;
  const Squares& covers(PlacedPiece placed);
  void extend(const Squares& open, std::vector<Candidate> candidates);
  bool could_cover(const std::vector<Candidate>& by_gain, size_t first, int needed) const;

  const DominateProblem& problem_;
  std::map<PlacedPiece, Squares> covers_;

  // The run under way.
  Placement taken_;
  std::map<Piece, int> left_;
  int bound_ = 0;
  const Control* control_ = nullptr;
  const Visit* visit_ = nullptr;
};

}  // namespace queens::reference
