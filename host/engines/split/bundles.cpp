// The cheapest cut, by dynamic programming. The bundles that could end at a tile have only a few different sets of
// common diagonals, and of those with the same set the cheapest so far stays the cheapest.
#include "host/engines/split/bundles.hpp"

#include <algorithm>

namespace queens::split {
namespace {

// In probes that a sieve passes over.
constexpr double block_cost = 30'000;
constexpr double copy_cost = 60;
// In probes looked up: what a tile takes, however few pass.
constexpr double tile_work = 800;

double passing_share(u32 diagonals, const std::array<double, 32>& spared) {
  double share = 1;
  for (; diagonals != 0; diagonals &= diagonals - 1) share *= spared[lowest_index(diagonals)];
  return share;
}

// A bundle that may yet grow.
struct Candidate {
  u32 first;
  u32 common;
  double passing;
  double before;  // the cost of the tiles before it
  u32 sieves;

  // With nothing in common there is no copy.
  double cost(double probes) const {
    return before + block_cost + probes * (sieves * passing + (common != 0 ? 1 + copy_cost * passing : 0));
  }
};

}  // namespace

Bundling bundle_tiles(std::span<const u32> shared, const std::array<double, 32>& spared, double probes) {
  Bundling result;
  std::vector<double> passing;
  std::vector<double> work_before{0};  // in probes looked up
  for (const u32 diagonals : shared) {
    passing.push_back(passing_share(diagonals, spared));
    work_before.push_back(work_before.back() + tile_work + probes * passing.back());
    result.passing += passing.back() / static_cast<double>(shared.size());
  }
  // Enough bundles to fill a card, and none so long that it keeps the card waiting.
  const double most_work = work_before.back() / std::min(256.0, static_cast<double>(shared.size()) / 4);
  std::vector<Candidate> open;
  std::vector<Bundle> best_ending_at;
  double cost = 0;
  for (u32 tile = 0; tile < shared.size(); ++tile) {
    std::erase_if(open, [&](const Candidate& candidate) {
      return tile - candidate.first >= Bundle::most_tiles ||
             work_before[tile + 1] - work_before[candidate.first] > most_work;
    });
    for (Candidate& candidate : open) {
      candidate.sieves += shared[tile] != shared[tile - 1] ? 1 : 0;
      if ((candidate.common & ~shared[tile]) != 0)
        candidate.passing = passing_share(candidate.common &= shared[tile], spared);
    }
    open.push_back({tile, shared[tile], passing[tile], cost, 1});
    open.push_back({tile, 0, 1, cost, 1});

    const auto cost_of = [&](const Candidate& candidate) { return candidate.cost(probes); };
    std::ranges::sort(open, {},
                      [&](const Candidate& candidate) { return std::pair(candidate.common, cost_of(candidate)); });
    open.erase(std::ranges::unique(open, {}, &Candidate::common).begin(), open.end());
    const Candidate best = std::ranges::min(open, {}, cost_of);
    best_ending_at.push_back({best.first, tile + 1 - best.first, best.common});
    cost = cost_of(best);
  }
  for (size_t end = shared.size(); end > 0; end = result.bundles.back().first_tile) {
    result.bundles.push_back(best_ending_at[end - 1]);
  }
  return result;
}

}  // namespace queens::split
