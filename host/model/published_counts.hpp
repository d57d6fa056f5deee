// Published counts. They check answers, and never supply one.
#pragma once

#include <optional>
#include <string>

#include "host/model/puzzle.hpp"
#include "queens/count_type.hpp"

namespace queens {

enum class Quantity { solutions, classes, kept_by_half_turn, kept_by_quarter_turn };

struct Published {
  std::string source;
  Count value;
};

std::optional<Published> published(const Puzzle& puzzle, Quantity quantity);

// Throws Mismatch if another value is in print.
void check_published(const Puzzle& puzzle, Quantity quantity, Count found);

// Where only one run has been reported, a difference may be its fault. This says whether the solutions agree with it,
// and is empty for any other puzzle.
std::string remark_on_solutions(const Puzzle& puzzle, Count found);

}  // namespace queens
