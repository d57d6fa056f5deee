// What a job is posed to. A Runner does the searches; `merge` and `audit` answer them from journals, so that the job's
// own code turns totals into answers, and the result cannot differ from a plain run's.
#pragma once

#include <functional>
#include <optional>

#include "host/search/recipe.hpp"
#include "host/search/search.hpp"
#include "queens/run.hpp"

namespace queens {

struct SearchLimits {
  std::optional<double> seconds;  // counting what earlier runs spent; past it, this search alone is given up
  std::size_t boards = SIZE_MAX;  // that fit in memory; more are an InputError
  bool more_may_follow = false;   // it tries one number of pieces, and the next is tried if it finds nothing
};

// The search's outline, under a label that says so if more may follow.
inline Outline outline_of(const Search& search, const SearchLimits& limits) {
  Outline outline = search.outline();
  if (limits.more_may_follow) outline.label += " (more may follow)";
  return outline;
}

struct Outcome {
  Tally tally;
  bool complete = false;  // false for a shard or for a search that was given up: the tally is then no answer
  RunReport report;
  bool given_up = false;
};

// Each call throws Stopped if the job is cancelled or out of time.
class Executor {
 public:
  virtual ~Executor() = default;

  // The stored recipe if there is one, and otherwise that of `plan`.
  virtual Recipe recipe(const Question& question, const std::function<Recipe()>& plan) = 0;
  // For a choice that no journal stores, but that every process of the job must share.
  virtual std::string agree_on(const std::string& /*name*/, const std::function<std::string()>& choose) {
    return choose();
  }
  // Throws Mismatch if a check fails.
  virtual Outcome run(Search& search, const SearchId& id, const SearchLimits& limits) = 0;

  // For planners to call.
  virtual Poll poll() = 0;
  virtual const RunOptions& options() const = 0;
  // The bytes that the job may use.
  virtual std::uint64_t memory() const = 0;
};

}  // namespace queens
