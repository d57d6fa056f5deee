// Counts the ways to place queens, or any other piece, so that none attacks another.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "queens/board.hpp"
#include "queens/count_type.hpp"
#include "queens/run.hpp"

namespace queens {

enum class CountMethod {
  automatic,
  split,      // by colour; for N queens or semi-queens on a flat N x N board
  backtrack,  // for queens, semi-queens and amazons, with no wall
  reference,  // short, obvious and slow
  cliques,    // for any problem
  torus,      // for N queens on an N x N torus
};

std::string_view name_of(CountMethod method);
// "auto", "split", "backtrack", "torus", "cliques" or "reference". Throws InputError.
CountMethod count_method_named(std::string_view name);

// How many pieces to count.
enum class HowMany {
  one,   // as `queens` says
  all,   // a result for each number that fits
  most,  // a result for the greatest
};

struct CountProblem {
  Size size;
  std::optional<int> queens;  // of `piece`, placed ones included; the shorter side by default
  bool torus = false;
  Where where;
  bool unique = false;  // also count classes, under the rotations and reflections that keep the problem
  CountMethod method = CountMethod::automatic;
  int variant = 0;  // 1 is a second colour split that shares no subtotal with the first
  Piece piece = Piece::queen;
  HowMany how_many = HowMany::one;
  Rotation symmetry = Rotation::none;  // count only the solutions that it keeps
  bool by_square = false;
};

// For people: `8x8 torus, 5 queens`.
std::string search_label(const CountProblem& problem);

struct CountResult {
  CountProblem problem;   // with the queens and the method filled in
  bool complete = false;  // false for a shard, which has no counts
  std::optional<Count> solutions;
  std::optional<Count> classes;  // with `unique`
  RunReport report;
  std::string remark;                         // for 29x29: whether the count agrees with the only one reported so far
  std::vector<std::vector<Count>> by_square;  // if asked for: by row and column, the solutions that use the square
  std::string theorem;                        // if one gave the answer; the method is then `automatic`
};

// Each of these throws InputError, Mismatch or Stopped. For HowMany::all, the first returns only the last result.
CountResult count(const CountProblem& problem, const RunOptions& options = {});

// One job with one journal. Every problem is checked before the first is searched.
void count(std::span<const CountProblem> problems, const std::function<void(const CountResult&)>& on_result,
           const RunOptions& options = {});

// The time that `count` would take here, from samples.
Estimate estimate(const CountProblem& problem, const RunOptions& options = {});
Estimate estimate(std::span<const CountProblem> problems, const RunOptions& options = {});

}  // namespace queens
