// Counts the N-queens solutions of a square board by colour split. docs/counting.md derives the method.
#pragma once

#include <memory>

#include "common/square_set.hpp"
#include "host/search/search.hpp"

namespace queens::split {

struct Problem {
  int size = 0;       // from 1 to max_side
  SquareSet allowed;  // where queens may stand; a placed queen is a row with one allowed square
  int variant = 0;    // 1 is the plan without translation, in another rank order: an independent second pass
};

std::unique_ptr<Search> make_search(const Problem& problem);

}  // namespace queens::split
