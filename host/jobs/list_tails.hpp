// Lists every way to finish the last rows of a full board, in order, with the SIMD finisher.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/square_set.hpp"
#include "host/engines/backtrack/finisher.hpp"
#include "host/model/puzzle.hpp"

namespace queens {

// Each row's column. An empty row is above every column, so that arrays compare as their placements do.
using Columns = std::array<u8, max_side>;
inline constexpr u8 empty_row = 0xff;

// Whether no symmetry of the puzzle maps the solution to an earlier one.
bool is_first_of_class(const Columns& solution, const Puzzle& puzzle);

// Queens on the top rows, and the rest of the board as they leave it.
struct Head {
  Columns columns;
  u32 used_columns = 0;
  backtrack::Layout tail;
};

class TailLister {
 public:
  // Replaces `solutions` with those of each head in turn.
  void list(const Puzzle& puzzle, bool unique);

  std::vector<Head> heads;
  std::vector<Columns> solutions;

 private:
  backtrack::Finisher finisher_;
  std::vector<backtrack::Path> paths_;
  std::vector<backtrack::Path> scratch_;
};

}  // namespace queens
