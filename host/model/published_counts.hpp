// Published counts. They check answers, and never supply one.
#pragma once

#include <optional>

#include "host/model/puzzle.hpp"
#include "queens/count_type.hpp"

namespace queens {

enum class Quantity { solutions, classes, kept_by_half_turn, kept_by_quarter_turn };

struct Published {
  const char* sequence;
  Count value;
};

std::optional<Published> published(const Puzzle& puzzle, Quantity quantity);

// Throws Mismatch if another value is in print.
void check_published(const Puzzle& puzzle, Quantity quantity, Count found);

}  // namespace queens
