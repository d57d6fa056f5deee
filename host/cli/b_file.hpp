// A b-file, as the OEIS takes them: an index and a term on each line, with no gap.
#pragma once

#include <optional>
#include <vector>

#include "host/cli/command.hpp"
#include "queens/board.hpp"
#include "queens/count_type.hpp"

namespace queens::cli {

Option offset_option();

// The boards of a size option. A b-file of rectangles is a triangle, so it takes those no wider than they are tall.
std::vector<Size> read_sizes(const Arguments& arguments, std::string_view name, int longest_side);

bool is_one_for_each_side(const auto& problems) {
  for (std::size_t at = 0; at < problems.size(); ++at) {
    if (!problems[at].size.is_square() || (at > 0 && problems[at].size == problems[at - 1].size)) return false;
  }
  return true;
}

// Adds --offset 1 if the problems are not one for each side, and so are to be numbered as they come.
Arguments with_default_offset(Arguments arguments, bool one_for_each_side);

class BFile {
 public:
  explicit BFile(const Arguments& arguments);
  // Throws InputError if it could not index this board.
  void require_indexable(Size size) const;
  void print(Size size, Count term);

 private:
  std::optional<long long> next_;  // absent if the index is the side
};

}  // namespace queens::cli
