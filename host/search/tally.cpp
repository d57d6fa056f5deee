#include "host/search/tally.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queens/errors.hpp"

namespace queens {

Count checked_sum(Count one, Count other) {
  if (one + other < one) throw InputError("there are too many placements to count in 128 bits");
  return one + other;
}

std::size_t Tally::boards() const {
  std::size_t total = 0;
  for (const auto& [score, bucket] : by_score) total += bucket.boards.size();
  return total;
}

Tally Tally::of(Count weight) {
  Tally tally;
  if (weight != 0) tally.by_score[0].weight = weight;
  return tally;
}

Count Tally::weight() const {
  Count total = 0;
  for (const auto& [score, bucket] : by_score) total = checked_sum(total, bucket.weight);
  return total;
}

void Tally::add(const Tally& other, const Goal& goal) {
  for (const auto& [score, from] : other.by_score) {
    Bucket& to = by_score[score];
    to.weight = checked_sum(to.weight, from.weight);
    to.stabilised = checked_sum(to.stabilised, from.stabilised);
    const auto added = to.boards.insert(to.boards.end(), from.boards.begin(), from.boards.end());
    std::inplace_merge(to.boards.begin(), added, to.boards.end());
    if (!from.boards.empty()) to.boards.erase(std::unique(to.boards.begin(), to.boards.end()), to.boards.end());
    if (to.boards.size() > goal.boards) to.boards.resize(goal.boards);
  }
  tighten(other.bound);
  if (goal.kind == Goal::Kind::best && !by_score.empty()) tighten(by_score.begin()->first);
}

void Tally::tighten(int new_bound) {
  bound = std::min(bound, new_bound);
  by_score.erase(by_score.upper_bound(bound), by_score.end());
}

void fold(Tally& unit, const Tally& part, const Goal& goal) {
  if (goal.kind != Goal::Kind::first) return unit.add(part, goal);
  if (!unit.by_score.empty()) return;
  if (part.by_score.empty()) return unit.tighten(part.bound);
  unit = part;
}

bool agree(const Tally& one, const Tally& other, const Goal& goal) {
  const auto within = [&](const Tally& tally) {
    Tally cut{std::min(one.bound, other.bound)};
    cut.add(tally, goal);
    return cut.by_score;
  };
  // A search for one witness need not count, so only whether there is one can be compared.
  if (goal.kind == Goal::Kind::first) return within(one).empty() == within(other).empty();
  return within(one) == within(other);
}

std::string describe(const Tally& tally) {
  std::string text;
  for (const auto& [score, bucket] : tally.by_score) {
    text += fmt::format("{}weight {}", text.empty() ? "" : ", ", bucket.weight);
    if (score == 0 && bucket.stabilised == 0 && bucket.boards.empty()) continue;
    text += fmt::format(" at score {} (stabilised {}, {} boards)", score, bucket.stabilised, bucket.boards.size());
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace queens
