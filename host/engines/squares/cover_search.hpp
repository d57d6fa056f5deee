// A local search for like pieces that leave no square safe. Each move lifts the piece that is missed least and covers
// an open square as well as it can. Squares grow heavier while they stay open, until covering them pays for breaking up
// a good pattern.
#pragma once

#include <optional>

#include "host/engines/squares/tables.hpp"
#include "host/search/search.hpp"

namespace queens::squares {

// The seconds are by a model, so the result is the same on every machine. Nothing for unlike pieces, `most` or
// `connected`.
std::optional<Placement> find_cover(const Tables& tables, double seconds, const Poll& poll);

}  // namespace queens::squares
