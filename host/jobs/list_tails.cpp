#include "host/jobs/list_tails.hpp"

#include <algorithm>
#include <numeric>

namespace queens {
namespace {

using backtrack::Path;
using backtrack::path_bits;

// A comparison sort alone would take as long as the search. A radix sort on the top six levels leaves only short runs
// out of order.
void sort_paths(std::vector<Path>& paths, std::vector<Path>& scratch, int bits) {
  constexpr int digit_bits = 2 * path_bits;
  constexpr std::size_t digits = 1 << digit_bits;
  const int unsorted_bits = bits - 3 * digit_bits;
  if (paths.size() < 128 || unsorted_bits < 0) return std::sort(paths.begin(), paths.end());
  scratch.resize(paths.size());
  for (int shift = unsorted_bits; shift < bits; shift += digit_bits) {
    std::array<u32, digits> starts{};
    for (const Path path : paths) ++starts[(path >> shift) % digits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Path path : paths) scratch[starts[(path >> shift) % digits]++] = path;
    paths.swap(scratch);
  }
  for (std::size_t i = 1; i < paths.size(); ++i) {
    for (std::size_t at = i; at > 0 && paths[at] < paths[at - 1]; --at) std::swap(paths[at], paths[at - 1]);
  }
}

}  // namespace

bool is_first_of_class(const Columns& solution, const Puzzle& puzzle) {
  for (u8 index = 1; index < symmetry_count; ++index) {
    if (!puzzle.group.contains(Symmetry{index})) continue;
    Columns moved;
    moved.fill(empty_row);
    for (int row = 0; row < puzzle.size.rows; ++row) {
      if (solution[row] == empty_row) continue;
      const Square square = image({row, solution[row]}, Symmetry{index}, puzzle.size);
      moved[square.row] = static_cast<u8>(square.column);
    }
    if (moved < solution) return false;
  }
  return true;
}

void TailLister::list(const Puzzle& puzzle, bool unique) {
  solutions.clear();
  const int last_row = puzzle.size.rows - 1;
  for (const Head& head : heads) {
    const int levels = head.tail.depth - 1;
    paths_.clear();
    finisher_.collect(head.tail, levels, paths_, nullptr);
    sort_paths(paths_, scratch_, levels * path_bits);
    for (Path path : paths_) {
      Columns& solution = solutions.emplace_back(head.columns);
      u32 used = head.used_columns;
      for (int row = last_row - 1; row >= last_row - levels; --row, path >>= path_bits) {
        const u32 column = path & low_bits(path_bits);
        solution[row] = static_cast<u8>(column);
        used |= u32{1} << column;
      }
      solution[last_row] = static_cast<u8>(lowest_index(~used));
      if (unique && !is_first_of_class(solution, puzzle)) solutions.pop_back();
    }
  }
}

}  // namespace queens
