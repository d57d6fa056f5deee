// The type of every count. Q(29) is expected to pass 2^64, and subtotals in a common denominator pass it sooner.
#pragma once

#include <string>

namespace queens {

__extension__ using Count = unsigned __int128;

// In decimal.
std::string to_string(Count count);

}  // namespace queens
