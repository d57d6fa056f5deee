// Peaceful queens by the most obvious search. It shares no code with the methods that it checks.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "host/model/puzzle.hpp"
#include "host/search/search.hpp"

namespace queens::reference {

bool queens_attack(Square a, Square b, Size size, bool torus);

// Every solution, in lexicographic order.
void for_each_solution(const Puzzle& puzzle, const std::function<void(const Placement&)>& visit);

// With `unique`, the tally also sums each solution's stabiliser size.
std::unique_ptr<Search> make_count_search(const Puzzle& puzzle, bool unique);

}  // namespace queens::reference
