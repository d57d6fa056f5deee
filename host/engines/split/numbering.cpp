#include "host/engines/split/numbering.hpp"

#include <algorithm>

namespace queens::split {
namespace {

// A row with one open square holds a queen there, which closes the squares that it attacks.
void close_attacked_squares(Problem& problem) {
  for (SquareSet before; before != problem.allowed;) {
    before = problem.allowed;
    for (int row = 0; row < problem.size; ++row) {
      const u32 queen = problem.allowed.rows[row];
      if (count_bits(queen) != 1) continue;
      for (int other = 0; other < problem.size; ++other) {
        const int distance = std::abs(other - row);
        if (distance > 0) problem.allowed.rows[other] &= ~(queen | queen << distance | queen >> distance);
      }
    }
  }
}

// A restricted board has no ranks to reverse, so its second pass counts the transposed board.
void transpose(Problem& problem) {
  SquareSet transposed;
  for (int row = 0; row < problem.size; ++row) {
    for (int column = 0; column < problem.size; ++column) {
      if (problem.allowed.contains({row, column})) transposed.insert({column, row});
    }
  }
  problem.allowed = transposed;
}

}  // namespace

Problem restated(Problem problem) {
  close_attacked_squares(problem);
  if (problem.variant == 1) transpose(problem);
  return problem;
}

Numbering::Numbering(const Problem& problem, const Division& division) : problem_(restated(problem)) {
  problem_.odd_turns = division.odd_turns;
  for (const Division::Layer& cuts : division.layers) {
    const Layer& layer = layers_.emplace_back(problem_, cuts);
    for (const Layer::Run& run : layer.runs()) {
      starts_.push_back({units_, &layer, &run});
      units_ += run.units;
    }
  }
}

Numbering::Unit Numbering::locate(u64 unit) const {
  const Start& start = *std::prev(std::ranges::upper_bound(starts_, unit, {}, &Start::unit));
  return {*start.layer, *start.run, static_cast<u32>(unit - start.unit)};
}

Units Numbering::batch(u64 unit) const {
  const auto [layer, run, index] = locate(unit);
  const auto [first, end] = layer.batch(run, index);
  return {unit - index + first, unit - index + end};
}

}  // namespace queens::split
