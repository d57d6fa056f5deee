// Random problems for the lines engine, and ways to answer them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "host/engines/lines/lines.hpp"
#include "host/model/where.hpp"
#include "queens/notation.hpp"
#include "tests/support/catch.hpp"

template <>
struct Catch::StringMaker<queens::Tally> {
  static std::string convert(const queens::Tally& tally) {
    std::string text = fmt::format("to {}:", tally.bound);
    for (const auto& [score, bucket] : tally.by_score) {
      text += fmt::format(" {}={}/{}/{}", score, bucket.weight, bucket.stabilised, bucket.boards.size());
    }
    return text;
  }
};

namespace queens::test {

inline std::unique_ptr<Search> lines_search(const lines::Problem& problem, const Goal& goal) {
  return lines::make_search(problem, goal, lines::divide(problem, goal));
}

struct Collector final : Control {
  explicit Collector(const Goal& wanted) : goal(wanted) { total.bound = goal.bound; }
  bool cancelled() const override { return polls_left-- <= 0; }
  int bound() const override { return total.bound; }
  void deliver(Part part, Tally tally) override {
    total.add(tally, goal);
    repeated = repeated || !by_part.emplace(part, std::move(tally)).second;
  }

  void count_work(std::uint64_t steps) const override { nodes += steps; }

  mutable std::uint64_t nodes = 0;
  Goal goal;
  Tally total;
  std::map<Part, Tally> by_part;
  bool repeated = false;
  mutable long long polls_left = std::numeric_limits<long long>::max();
};

// The first part of every `stride`th unit.
inline std::vector<Part> sample_of(const Search& search, std::uint64_t stride = 1) {
  std::vector<Part> parts;
  for (std::uint64_t unit = 0, units = search.outline().units; unit < units; unit += stride) parts.push_back({unit, 0});
  return parts;
}

inline Collector run_parts(Worker& worker, const Goal& goal, const std::vector<Part>& parts) {
  Collector collector(goal);
  worker.run(parts, collector);
  REQUIRE(collector.by_part.size() == parts.size());
  REQUIRE(!collector.repeated);
  return collector;
}

inline Tally run_all(Search& search, Worker& worker) {
  REQUIRE(search.parts(0) == 1);
  return run_parts(worker, search.outline().goal, sample_of(search)).total;
}

inline int between(std::mt19937& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

// Its limits on where queens stand keep a random subgroup of the board's symmetries.
inline lines::Problem random_problem(std::mt19937& random, int shortest, int longest, int fewest, int most) {
  const auto one_in = [&](int odds) { return random() % odds == 0; };
  const int rows = between(random, shortest, longest);
  lines::Problem problem{{rows, one_in(3) ? between(random, shortest, longest) : rows},
                         between(random, fewest, most),
                         one_in(4),
                         one_in(4)};
  const Size size = problem.size;
  const std::vector<Symmetry> group = members(SymmetryGroup::of(size));
  const Symmetry kept = group[random() % group.size()];
  SquareSet taken;
  const auto new_orbit = [&] {
    std::vector<Square> orbit;
    Square square{between(random, 0, size.rows - 1), between(random, 0, size.columns - 1)};
    for (; !taken.contains(square); square = image(square, kept, size)) {
      taken.insert(square);
      orbit.push_back(square);
    }
    return orbit;
  };
  if (const auto orbit = new_orbit(); one_in(4) && std::ssize(orbit) <= problem.queens) {
    for (const Square square : orbit) problem.where.place.push_back({square});
  }
  for (int count = one_in(3) ? rows : 0; count > 0; --count) {
    for (const Square square : new_orbit()) problem.where.forbid.push_back(square);
  }
  return problem;
}

// The goal of the best placements, or of all that come within `margin` of them.
inline Goal random_goal(std::mt19937& random, const lines::Problem& problem, int margin) {
  const Goal best{Goal::Kind::best, problem.size.rows * problem.size.columns, random() % 6};
  if (random() % 2 == 0) return best;
  const auto search = lines_search(problem, best);
  return {Goal::Kind::all, run_all(*search, *search->cpu_worker()).bound + between(random, 0, margin), best.boards};
}

}  // namespace queens::test
