// Seeded random problems, and a way to run chosen parts on one worker.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "host/engines/backtrack/backtrack.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/where.hpp"
#include "host/search/search.hpp"
#include "queens/count.hpp"

namespace queens::test {

inline std::unique_ptr<Search> backtracking_kept_by(const Puzzle& puzzle, Symmetry symmetry,
                                                    const backtrack::Tuning& tuning = {}) {
  return backtrack::make_search(puzzle, symmetry, backtrack::divide(puzzle, symmetry, tuning));
}

inline std::unique_ptr<Search> backtracking(const Puzzle& puzzle, const backtrack::Tuning& tuning = {}) {
  return backtracking_kept_by(puzzle, Symmetry::identity, tuning);
}

// Any mixture of the rules. The restrictions are often symmetric, so that every subgroup comes up.
inline CountProblem random_problem(std::mt19937& random, int longest_side) {
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const int rows = 1 + std::max(below(longest_side), below(longest_side));
  const Size size{rows, below(3) > 0 ? rows : 1 + below(longest_side)};
  CountProblem problem{.size = size, .torus = size.is_square() && below(4) == 0};
  const int shorter = std::min(size.rows, size.columns);
  problem.queens = below(2) == 0 ? shorter : std::min(below(shorter + 2), size.rows * size.columns);

  const std::vector<Symmetry> all = members(SymmetryGroup::of(size));
  const std::vector<Symmetry> generators = {all[random() % all.size()],
                                            below(2) == 0 ? all[random() % all.size()] : all[0]};
  const auto random_orbit = [&] {
    std::vector<Square> orbit = {{below(size.rows), below(size.columns)}};
    for (std::size_t i = 0; i < orbit.size(); ++i) {
      for (const Symmetry symmetry : generators) {
        const Square next = image(orbit[i], symmetry, size);
        if (std::ranges::count(orbit, next) == 0) orbit.push_back(next);
      }
    }
    return orbit;
  };

  Where& where = problem.where;
  for (int i = below(2) * below(4); i > 0; --i) std::ranges::copy(random_orbit(), std::back_inserter(where.forbid));
  if (below(6) == 0) {
    where.only.emplace();
    for (int i = size.rows * size.columns / 2; i > 0; --i)
      std::ranges::copy(random_orbit(), std::back_inserter(*where.only));
  }
  const std::vector<Square> placed = random_orbit();
  if (below(3) == 0 && std::ssize(placed) <= problem.queens && allowed_squares(size, where).contains(placed[0])) {
    for (const Square square : placed) where.place.push_back({square});
  }
  return problem;
}

// The same, as often for amazons and for semi-queens.
inline CountProblem random_puzzle(std::mt19937& random, int longest_side) {
  CountProblem problem = random_problem(random, longest_side);
  problem.piece = std::array{Piece::queen, Piece::semi_queen, Piece::amazon}[random() % (problem.torus ? 2 : 3)];
  for (PlacedPiece& placed : problem.where.place) placed.piece = problem.piece;
  if (random() % 2 == 0) problem.queens = std::max<int>(*problem.queens - 2, std::ssize(problem.where.place));
  return problem;
}

// Each part's weight.
inline std::map<Part, Count> run_parts(Worker& worker, const std::vector<Part>& parts) {
  struct Recorder final : Control {
    bool cancelled() const override { return false; }
    int bound() const override { return 0; }
    void deliver(Part part, Tally tally) override {
      if (!weights.emplace(part, tally.weight()).second) throw std::logic_error("a part was delivered twice");
    }
    std::map<Part, Count> weights;
  } recorder;
  worker.run(parts, recorder);
  return recorder.weights;
}

inline std::vector<Part> all_parts(const Search& search) {
  std::vector<Part> parts;
  for (u64 unit = 0, units = search.outline().units; unit < units; ++unit) {
    for (u32 index = 0; index < search.parts(unit); ++index) parts.push_back({unit, index});
  }
  return parts;
}

inline std::vector<Part> sampled_parts(const Search& search, int count) {
  std::mt19937_64 random(7);
  std::vector<Part> parts;
  for (const u64 units = search.outline().units; count > 0; --count) {
    const u64 unit = random() % units;
    parts.push_back({unit, static_cast<u32>(random() % search.parts(unit))});
  }
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return parts;
}

inline Count total(const std::map<Part, Count>& weights) {
  Count sum = 0;
  for (const auto& [part, weight] : weights) sum += weight;
  return sum;
}

}  // namespace queens::test
