// The `squares` engine: place pieces one at a time, bounded by what the best remaining ones could cover. It takes every
// piece and rule. docs/domination.md has the method and its proofs.
#pragma once

#include <memory>
#include <optional>

#include "host/engines/squares/tree.hpp"
#include "host/search/search.hpp"

namespace queens::squares {

class Engine {
 public:
  // The problem is taken to have exactly its `pieces`, and to be valid.
  explicit Engine(const DominateProblem& problem) : tables_(std::make_shared<Tables>(problem)) {}

  const Tables& tables() const { return *tables_; }

  // A rough guess for one core, from a sample of the tree.
  double guess_seconds(int bound) { return tree(bound).seconds(); }

  // Scores and tallies are as host/model/dominate_problem.hpp describes. The search may outlive the engine.
  std::unique_ptr<Search> make_search(const Goal& goal);

 private:
  const Tree& tree(int bound);

  std::shared_ptr<const Tables> tables_;
  std::optional<Tree> tree_;
};

}  // namespace queens::squares
