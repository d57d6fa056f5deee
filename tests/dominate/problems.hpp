// Seeded random domination problems, small enough for brute force, and a way to compare answers.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <string>

#include "host/engines/squares/sampler.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/job.hpp"
#include "host/model/where.hpp"
#include "host/pictures/picture.hpp"
#include "host/reference/dominate.hpp"
#include "queens/dominate.hpp"
#include "queens/errors.hpp"

namespace queens::test {

inline squares::Division squares_division(const DominateProblem& problem, int bound) {
  return squares::Sampler(squares::Tables(checked(problem)), bound, {}, [] {}).divide();
}

inline std::vector<Piece> pieces(std::string_view letters) {
  std::vector<Piece> all;
  for (const char letter : letters) all.push_back(Piece{letter});
  return all;
}

class RandomProblems {
 public:
  explicit RandomProblems(unsigned seed) : random_(seed) {}

  // A valid problem with its pieces given, and at most this many placements.
  DominateProblem next(double most_placements) {
    for (;;) {
      try {
        DominateProblem problem = checked(draw());
        if (reference::count_placements(problem) <= most_placements) return problem;
      } catch (const InputError&) {
        continue;  // a combination that makes no sense
      }
    }
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int odds) { return below(odds) == 0; }

 private:
  DominateProblem draw() {
    const int longest = one_in(4) ? 13 : 6;
    DominateProblem problem{.size = {1 + below(longest), 1 + below(longest)}};
    if (one_in(2)) problem.size.columns = problem.size.rows;
    const int style = below(4);
    const char alike = style == 0 ? 'Q' : "QRBKNAS"[below(7)];
    for (int count = 1 + below(one_in(4) ? 16 : 5); count > 0; --count) {
      problem.pieces.push_back(Piece{style <= 1 || one_in(3) ? alike : "QRBKNAS"[below(7)]});
    }
    problem.attack = {.total = one_in(4), .torus = one_in(5), .x_ray = one_in(5)};
    problem.independent = one_in(5);
    problem.connected = one_in(6);
    problem.most = one_in(4);
    problem.quadrants = std::ranges::count(problem.pieces, Piece::queen) == 4 && !one_in(4);
    if (std::ranges::count(problem.pieces, Piece::bishop) == 2) problem.bishops = static_cast<Bishops>(below(3));
    if (one_in(4)) problem.max_safe = below(1 + area_of(problem.size) / 2);
    problem.show = one_in(4) ? show_all : below(6);
    problem.every_placement = one_in(6);
    if (one_in(5)) problem.where.forbid = some_squares(problem.size, 2);
    if (one_in(5)) problem.where.wall = some_squares(problem.size, 3);
    if (one_in(6)) problem.where.cover = some_squares(problem.size, 10);
    if (one_in(4)) problem.where.only = some_squares(problem.size, 12);
    for (const Square square : one_in(5) ? some_squares(problem.size, 2) : std::vector<Square>()) {
      problem.where.place.push_back({square, problem.pieces[below(static_cast<int>(problem.pieces.size()))]});
    }
    return problem;
  }

  // Often with a symmetry, so that every subgroup turns up.
  std::vector<Square> some_squares(Size size, int most) {
    const std::vector<Symmetry> symmetries = members(SymmetryGroup::of(size));
    const Symmetry symmetry = symmetries[below(static_cast<int>(symmetries.size()))];
    std::vector<Square> squares;
    for (int count = 1 + below(most); count > 0; --count) {
      for (Square square{below(size.rows), below(size.columns)}; std::ranges::count(squares, square) == 0;
           square = image(square, symmetry, size)) {
        squares.push_back(square);
      }
    }
    return squares;
  }

  std::mt19937 random_;
};

// All that must not depend on the method, the backend or the threads.
inline std::string answer_of(const DominateResult& result) {
  std::string text = fmt::format("{} {} safe {}", result.complete, letters_of(result.pieces), result.safe.value_or(-1));
  const auto add = [&](DominateCounts counts) {
    text += fmt::format(" {}/{}", to_string(counts.placements), to_string(counts.classes));
  };
  if (result.counts) add(*result.counts);
  for (const auto& [safe, counts] : result.by_safe) add(counts);
  for (const DominateBoard& board : result.boards) text += ' ' + fen(result.problem.size, board.placement);
  return text;
}

inline DominateResult by_method(DominateProblem problem, DominateMethod method, Backend backend = Backend::cpu) {
  problem.method = method;
  return dominate(problem, {.backend = backend, .threads = 2});
}

// A worker's view of a run that keeps what each part gives.
struct Collector final : Control {
  explicit Collector(int of_bound) : fixed_bound(of_bound) {}
  bool cancelled() const override { return false; }
  int bound() const override { return fixed_bound; }
  void deliver(Part part, Tally tally) override { tallies.emplace(part, std::move(tally)); }

  int fixed_bound;
  std::map<Part, Tally> tallies;
};

}  // namespace queens::test
