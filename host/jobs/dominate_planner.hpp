// How to search for the placements of one set of pieces: by which method, and from which bound.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/engines/squares/local_search.hpp"
#include "host/engines/squares/squares.hpp"
#include "host/search/search.hpp"
#include "queens/dominate.hpp"

namespace queens {

// Throws InputError if the problem names a method that cannot take it.
void require_method_applies(const DominateProblem& problem);

// A legal placement, scored by the reference.
struct Witness {
  Placement placement;
  int score = 0;
};

// No choice here depends on the machine or the clock, so every shard and every replay poses the same searches.
class Strategy {
 public:
  // The problem is taken to have exactly its `pieces`, and to be valid.
  explicit Strategy(DominateProblem problem) : problem_(std::move(problem)) {}

  // The searches to try in turn, until one finds something. Each has a looser bound than the last. With `first` there
  // may be none, if the witness cannot be beaten. `quick` settles for a poorer witness.
  std::vector<Goal> goals(bool quick = false);

  // Set by goals(), if a local search found a placement that the problem would accept.
  const std::optional<Witness>& witness() const { return witness_; }

  DominateMethod method(int bound) { return choose(bound).method; }
  double guess_seconds(int bound) { return choose(bound).seconds; }
  std::unique_ptr<Search> make_search(const Goal& goal);

 private:
  struct Choice {
    DominateMethod method;
    double seconds;
  };
  Choice choose(int bound);
  squares::Engine& engine();
  int loosest_bound() const;
  void find_witness(bool quick);

  DominateProblem problem_;
  std::optional<squares::Engine> engine_;
  std::optional<Witness> witness_;
};

}  // namespace queens
