// Runs the split's workers directly, on whole boards or on chosen parts.
#pragma once

#include <map>
#include <random>

#include "host/engines/split/workers.hpp"
#include "tests/support/catch.hpp"

namespace queens::split::test {

inline Problem whole_board(int size, int variant = 0) { return {size, SquareSet::whole({size, size}), variant}; }

inline Problem random_board(int size, std::mt19937& random) {
  Problem problem = whole_board(size, static_cast<int>(random() % 2));
  for (u32 closed = random() % (2 * size); closed > 0; --closed) {
    problem.allowed.erase({static_cast<int>(random() % size), static_cast<int>(random() % size)});
  }
  if (random() % 2 == 0) problem.allowed.rows[random() % size] = 1U << random() % size;
  return problem;
}

inline Count by_backtracking(const Problem& problem, int row = 0, u32 columns = 0, u32 left = 0, u32 right = 0) {
  if (row == problem.size) return 1;
  Count total = 0;
  for (u32 open = problem.allowed.rows[row] & ~(columns | left | right); open != 0; open &= open - 1) {
    const u32 queen = lowest_bit(open);
    total += by_backtracking(problem, row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
  }
  return total;
}

struct Never : Control {
  bool cancelled() const override { return false; }
  int bound() const override { return 0; }
  void deliver(Part /*part*/, Tally /*tally*/) override {}
};

// Translation on every odd board, and on none.
inline constexpr Tuning turning{.least_odd_turns = 0};
inline constexpr Tuning never_turning{.least_odd_turns = max_side};

using Subtotals = std::map<Part, Count>;

class Bench final : private Control {
 public:
  explicit Bench(const Problem& problem, const Tuning& tuning = turning, u64 memory = u64{1} << 30)
      : numbering(problem, divide(problem, tuning)), store(numbering) {
    store.prepare(memory, 1);
  }

  std::vector<Part> all_parts() const {
    std::vector<Part> parts;
    for (u64 unit = 0; unit < numbering.units(); ++unit) {
      const Numbering::Unit found = numbering.locate(unit);
      for (u32 index = 0; index < found.layer.parts(found.run); ++index) parts.push_back({unit, index});
    }
    return parts;
  }

  // A random part with |A| = `size` that has joins to do.
  Part random_part(int size, std::mt19937& random) const {
    for (;;) {
      const u64 unit = random() % numbering.units();
      const auto [layer, run, index] = numbering.locate(unit);
      if (layer.scheme().size(Role::a) == size && !layer.rows(run, index).terms.empty()) {
        return {unit, static_cast<u32>(random() % layer.parts(run))};
      }
    }
  }

  // That part of every unit of the batch.
  std::vector<Part> batch_of(Part part) const {
    std::vector<Part> parts;
    const auto [first, end] = numbering.batch(part.unit);
    for (u64 unit = first; unit < end; ++unit) parts.push_back({unit, part.index});
    return parts;
  }

  Subtotals run(const std::unique_ptr<Worker>& worker, const std::vector<Part>& parts) {
    worker->run(parts, *this);
    REQUIRE(subtotals_.size() == parts.size());
    return std::exchange(subtotals_, {});
  }

  Count total(const std::unique_ptr<Worker>& worker) {
    Count sum = 0;
    for (const auto& [part, subtotal] : run(worker, all_parts())) sum += subtotal;
    const Count denominator = Scheme::denominator(numbering.problem());
    REQUIRE(sum % denominator == 0);
    return sum / denominator;
  }

  Numbering numbering;
  ListStore store;
  Cards cards;

 private:
  bool cancelled() const override { return false; }
  int bound() const override { return 0; }
  void deliver(Part part, Tally tally) override { REQUIRE(subtotals_.emplace(part, tally.weight()).second); }

  Subtotals subtotals_;
};

// Blocks of one necklace or one set, which makes a part of a large board small enough for a test.
inline constexpr Tuning smallest_parts{.placements = 1};

}  // namespace queens::split::test
