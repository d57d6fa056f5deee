// Counts the ways to place queens so that none attacks another.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "queens/board.hpp"
#include "queens/count_type.hpp"
#include "queens/run.hpp"

namespace queens {

enum class CountMethod {
  automatic,
  split,      // by colour; for N queens on a flat N x N board
  backtrack,  // for any problem
  reference,  // short, obvious and slow
};

std::string_view name_of(CountMethod method);
// "auto", "split", "backtrack" or "reference". Throws InputError.
CountMethod count_method_named(std::string_view name);

struct CountProblem {
  Size size;
  std::optional<int> queens;  // placed ones included; the shorter side by default
  bool torus = false;
  Where where;
  bool unique = false;  // also count classes, under the rotations and reflections that keep the problem
  CountMethod method = CountMethod::automatic;
  int variant = 0;  // 1 is a second colour split that shares no subtotal with the first
};

struct CountResult {
  CountProblem problem;   // with the queens and the method filled in
  bool complete = false;  // false for a shard, which has no counts
  std::optional<Count> solutions;
  std::optional<Count> classes;  // with `unique`
  RunReport report;
  std::string remark;  // for 29x29: whether the count agrees with the only one reported so far
};

// Each of these throws InputError, Mismatch or Stopped.
CountResult count(const CountProblem& problem, const RunOptions& options = {});

// One job with one journal. Every problem is checked before the first is searched.
void count(std::span<const CountProblem> problems, const std::function<void(const CountResult&)>& on_result,
           const RunOptions& options = {});

// The time that `count` would take here, from samples.
Estimate estimate(const CountProblem& problem, const RunOptions& options = {});
Estimate estimate(std::span<const CountProblem> problems, const RunOptions& options = {});

}  // namespace queens
