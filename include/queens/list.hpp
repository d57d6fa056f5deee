// Streams the ways to place queens, or any other piece, so that none attacks another.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "queens/board.hpp"
#include "queens/run.hpp"

namespace queens {

struct ListProblem {
  Size size;
  std::optional<int> queens;  // placed ones included; the shorter side by default
  bool torus = false;
  Where where;
  bool unique = false;  // only the first of each class
  std::optional<std::uint64_t> limit;
  Piece piece = Piece::queen;
  Rotation symmetry = Rotation::none;  // list only the solutions that it keeps
};

inline constexpr int no_queen = -1;

// Each row's column, top row first, or no_queen. Valid during the call. Return false to end the list.
using SolutionVisitor = std::function<bool(std::span<const int> columns)>;

// Whether no row can hold two pieces, as `list` needs.
bool has_one_to_a_row(const ListProblem& problem);

// Visits the solutions in lexicographic order, an empty row sorting last, on the calling thread and in constant memory.
// Returns how many it visited. Of the options it takes `threads` and `cancelled`; it runs on the CPU, and refuses a
// GPU, a journal, a shard or a time limit. Throws InputError or Stopped.
std::uint64_t list(const ListProblem& problem, const SolutionVisitor& visit, const RunOptions& options = {});

// The same for any problem. The placement is valid during the call.
std::uint64_t list_placements(const ListProblem& problem, const std::function<bool(const Placement&)>& visit,
                              const RunOptions& options = {});

}  // namespace queens
