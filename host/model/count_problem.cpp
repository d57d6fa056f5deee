#include "host/model/count_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/model/where.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

constexpr std::array<std::string_view, 4> count_method_names = {"auto", "split", "backtrack", "reference"};

}  // namespace

std::string_view name_of(CountMethod method) { return count_method_names.at(static_cast<std::size_t>(method)); }

CountMethod count_method_named(std::string_view name) {
  const auto index = std::ranges::find(count_method_names, name) - count_method_names.begin();
  if (index == std::ssize(count_method_names)) {
    throw InputError(fmt::format("`method` must be one of split, backtrack, reference, not '{}'", name));
  }
  return static_cast<CountMethod>(index);
}

CountProblem checked(CountProblem problem) {
  problem.queens = puzzle_of(problem).queens;
  if (problem.variant != 0 && problem.variant != 1) throw InputError("`variant` must be 0 or 1");
  if (problem.variant != 0 && problem.method == CountMethod::automatic) problem.method = CountMethod::split;
  if (problem.variant != 0 && problem.method != CountMethod::split) {
    throw InputError(
        fmt::format("only the split method has variants, and this count uses {}", name_of(problem.method)));
  }
  return problem;
}

std::vector<Symmetry> symmetries_to_count(const Puzzle& puzzle) {
  std::vector<Symmetry> symmetries = members(puzzle.group);
  std::erase_if(symmetries, [&](Symmetry symmetry) {
    if (symmetry == Symmetry::identity || symmetry == Symmetry::three_quarter_turn) return true;
    // A queen shares a line with her reflection, so a reflection keeps only queens on its axis, itself a line.
    return symmetry != Symmetry::half_turn && symmetry != Symmetry::quarter_turn && puzzle.queens > 1;
  });
  return symmetries;
}

}  // namespace queens
