// The table of engines. Planners choose from it, and every search is made through it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/engines/backtrack/backtrack.hpp"
#include "host/engines/cliques/cliques.hpp"
#include "host/engines/lines/lines.hpp"
#include "host/engines/prices/prices.hpp"
#include "host/engines/split/split.hpp"
#include "host/engines/squares/division.hpp"
#include "host/engines/torus/torus.hpp"
#include "host/search/recipe.hpp"
#include "queens/count.hpp"
#include "queens/dominate.hpp"

namespace queens {

// Every constant by which recipes are chosen. Stored work depends on none of them.
struct Tuning {
  split::Tuning split;
  backtrack::Tuning backtrack;
  cliques::Tuning cliques;
  torus::Tuning torus;
  lines::Tuning lines;
  prices::Tuning prices;
  squares::Tuning squares;

  // A placed queen takes a level off the backtracking tree, but only thins the split's lists.
  std::size_t placed_for_backtracking = 4;
  int side_always_split = 14;  // up to which it takes less time than a guess
  int side_quick_to_guess = 24;

  double negligible_seconds = 0.002;  // about what it costs to sample another engine's tree
  double hopeless_ratio = 20;         // of a rough guess to the one to beat
  double witness_share = 0.03;        // of the search that follows
  double most_witness_seconds = 0.3;
  double cover_share = 0.1;  // the same two, for a placement with no safe square
  double most_cover_seconds = 5;
  int usual_miss = 3;       // safe squares, by which a short local search falls short of the best
  double bound_ratio = 10;  // of the time for one bound to that for the next tighter one that is tried
};

// One engine's view of one problem. It keeps its samples, and references to what it was made from.
class Divider {
 public:
  virtual ~Divider() = default;
  // Seconds for one core, to a factor of a few. Where that is far above `to_beat`, it may be rougher still. It
  // is infinite for a bound that the engine cannot take.
  virtual double guess(int bound, double to_beat) = 0;
  // The division for a recipe that has the rest filled in.
  virtual std::string divide(const SearchRecipe& search) = 0;
};

// Each function takes a valid problem. One of domination has exactly its `pieces`.
template <class Problem>
struct Engine {
  std::string_view name;
  // As a clause for a message, or nothing if it can take the problem.
  std::optional<std::string> (*why_not)(const Problem&);
  std::unique_ptr<Divider> (*divider)(const Problem&, const Tuning&, const Poll&);
  // Throws InputError for a division that this version cannot read.
  std::unique_ptr<Search> (*make)(const Problem&, const SearchRecipe&);
};

// In the order in which a planner asks them, the cheapest guess first. The last is the reference.
std::span<const Engine<CountProblem>> engines_for(const CountProblem&);
std::span<const Engine<DominateProblem>> engines_for(const DominateProblem&);

[[noreturn]] void fail_for_lack_of_engine(std::string_view name);

template <class Problem>
const Engine<Problem>& engine_named(const Problem& problem, std::string_view name) {
  for (const Engine<Problem>& engine : engines_for(problem)) {
    if (engine.name == name) return engine;
  }
  fail_for_lack_of_engine(name);
}

template <class Problem>
std::unique_ptr<Search> make_search(const Problem& problem, const SearchRecipe& recipe) {
  return engine_named(problem, recipe.engine).make(problem, recipe);
}

// The board that the split counts, and the problem as `lines` takes it.
split::Problem for_split(const CountProblem& problem);
lines::Problem for_lines(const DominateProblem& problem);

}  // namespace queens
