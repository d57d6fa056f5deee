// Asks the library one question of each kind.
#include <iostream>
#include <queens/check.hpp>
#include <queens/count.hpp>
#include <queens/dominate.hpp>
#include <queens/errors.hpp>
#include <queens/list.hpp>
#include <queens/solve.hpp>

int main() {
  using namespace queens;
  const CountResult counted = count({.size = {10, 10}, .unique = true});
  std::cout << "10x10: " << to_string(*counted.solutions) << " solutions in " << to_string(*counted.classes)
            << " classes\n";

  list({.size = {6, 6}, .limit = 2}, [](std::span<const int> columns) {
    std::cout << "6x6:";
    for (const int column : columns) std::cout << ' ' << column;
    std::cout << '\n';
    return true;
  });

  Placement placement;
  for (const int column : solve({.size = 1000, .seed = 1}).queens)
    placement.push_back({{static_cast<int>(placement.size()), column}});
  std::cout << "1000x1000: " << check({1000, 1000}, placement).attacking_pairs << " attacking pairs\n";

  const DominateResult best = dominate({.size = {8, 8}, .pieces = std::vector(4, Piece::queen)});
  std::cout << "4 queens leave " << *best.safe << " safe squares in " << to_string(best.counts->placements)
            << " ways\n";

  // A long run reports its progress, and stops when asked to.
  bool under_way = false;
  RunOptions options;
  options.on_progress = [&](const Progress& progress) { under_way = progress.share_done > 0; };
  options.cancelled = [&] { return under_way; };
  try {
    count({.size = {23, 23}}, options);
  } catch (const Stopped&) {
    std::cout << "23x23: stopped\n";
  }
}
