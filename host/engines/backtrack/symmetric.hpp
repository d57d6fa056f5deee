// As in backtrack.hpp, for the symmetries other than the identity.
#pragma once

#include "host/engines/backtrack/backtrack.hpp"

namespace queens::backtrack {

Division divide_symmetric(const Puzzle& puzzle, Symmetry symmetry, Tuning tuning);
std::unique_ptr<Search> make_symmetric_search(const Puzzle& puzzle, Symmetry symmetry, const Division& division);

}  // namespace queens::backtrack
