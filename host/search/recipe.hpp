// A planner turns a question into a recipe, and its searches are built from the recipe alone. A journal stores it, so
// planners, cost models and bounds can change without touching stored work.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/symmetry.hpp"
#include "host/search/tally.hpp"

namespace queens {

// What one recipe answers: a problem of the job, or one number of pieces or one square that the problem asks about.
struct Question {
  std::size_t problem = 0;
  std::optional<int> added;       // to the placed pieces
  std::optional<Square> through;  // the solutions that use it

  std::string name() const;
};

struct SearchId {
  Question question;
  std::size_t index = 0;  // in its recipe

  // The name of its results in a journal.
  std::string key() const;
};

struct SearchRecipe {
  std::string engine;
  Goal goal;
  std::string division;  // the engine's own JSON: all that fixes what each unit and part means, and their costs
  Symmetry symmetry = Symmetry::identity;  // a count is of the solutions that it keeps
};

// A legal placement, scored by the reference.
struct Witness {
  Placement placement;
  int score = 0;
};

struct Recipe {
  // A count needs them all. Domination tries them in turn until one finds something, each with a looser bound.
  std::vector<SearchRecipe> searches;
  std::optional<Witness> witness;  // that the last bound comes from
};

std::string to_text(const Recipe& recipe);
// Throws InputError.
Recipe recipe_from(const std::string& text);

// One recipe under which the results of both hold, if they differ at most in how many boards they keep.
std::optional<Recipe> common_recipe(Recipe one, Recipe other);

}  // namespace queens
