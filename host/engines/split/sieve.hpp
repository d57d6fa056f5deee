// The planner's passes over a list of masks, on the widest vectors that the processor has.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace queens::split {

// A list lies in parallel arrays.
template <class Word, size_t arrays>
using Arrays = std::array<Word*, arrays>;

// Copies the entries whose masks, in the first array, avoid `blocked`, in order, and returns how many. Where the second
// array is null, its entries are 0, 1, 2 and so on. It can work in place, and needs a Buffer's padding.
size_t sieve_list(Arrays<const u32, 2> from, size_t count, u32 blocked, Arrays<u32, 2> to);

}  // namespace queens::split
