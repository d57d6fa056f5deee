// The planner's pass over a list of masks, on the widest vectors that the processor has.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace queens::split {

// A list lies in parallel arrays.
template <class Word, size_t arrays>
using Arrays = std::array<Word*, arrays>;

// Moves the entries whose masks, in the first array, have some of `wanted` to the end, and returns how many. Both kinds
// stay in order. It overwrites a Buffer's padding past the end, and `spare` has room for the whole list.
size_t partition_list(Arrays<u32, 2> list, size_t count, u32 wanted, Arrays<u32, 2> spare);

}  // namespace queens::split
