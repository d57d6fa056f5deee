#include "host/engines/solve/evictions.hpp"

#include <numeric>

namespace queens::solving {

Evictions::Evictions(const Candidates& candidates, Dice& dice)
    : candidates_(candidates),
      dice_(dice),
      on_line_(candidates.needy_lines()),
      queens_(candidates.line_count(), none),
      empty_(candidates.needy_lines()),
      weights_(candidates.needy_lines(), 1),
      evicted_(candidates.lines.size()) {
  std::ranges::iota(empty_, 0);
  for (int candidate = 0; candidate < std::ssize(candidates.lines); ++candidate) {
    for (const int way : {0, 1}) on_line_[candidates.lines[candidate][way]].push_back(candidate);
  }
  for (std::vector<int>& each : on_line_) dice.shuffle(each);
}

std::int64_t Evictions::weight_of(int candidate) const {
  return candidate == none ? 0 : weights_[candidates_.lines[candidate][0]] + weights_[candidates_.lines[candidate][1]];
}

// Of equals, the longest unused. The queen just evicted may not come straight back.
int Evictions::best_on(int line) const {
  int best = none;
  std::pair<std::int64_t, u64> least;
  for (const int candidate : on_line_[line]) {
    std::pair loss(-weight_of(candidate), evicted_[candidate]);
    for (const int through : candidates_.lines[candidate]) loss.first += weight_of(queens_[through]);
    if (evicted_[candidate] + 1 < now_ && (best == none || loss < least))
      std::tie(best, least) = std::pair(candidate, loss);
  }
  return best;
}

void Evictions::put(int candidate) {
  const std::array<int, 4>& lines = candidates_.lines[candidate];
  for (const int line : lines) {
    const int attacker = queens_[line];
    if (attacker == none) continue;
    evicted_[attacker] = now_;
    for (const int freed : candidates_.lines[attacker]) queens_[freed] = none;
    for (const int way : {0, 1}) empty_.push_back(candidates_.lines[attacker][way]);
  }
  for (const int line : lines) queens_[line] = candidate;
  std::erase_if(empty_, [&](int line) { return queens_[line] != none; });
}

bool Evictions::run(int moves) {
  for (; moves > 0 && !empty_.empty(); --moves) {
    ++now_;
    if (const int candidate = best_on(empty_[dice_.below(empty_.size())]); candidate != none) put(candidate);
    for (const int line : empty_) ++weights_[line];
  }
  return empty_.empty();
}

std::vector<int> Evictions::columns() const {
  std::vector<int> found(candidates_.side);
  for (int row = 0; row < candidates_.side; ++row) found[row] = candidates_.square(queens_[row]).column;
  return found;
}

}  // namespace queens::solving
