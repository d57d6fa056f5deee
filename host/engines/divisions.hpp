// Each engine's division as the JSON of a recipe. This is part of the journal's format: add a key with a default, and
// change none.
#pragma once

#include <string>

#include "host/engines/engines.hpp"

namespace queens {

template <class Division>
std::string division_text(const Division& division);

// Throws InputError if the text has a key that this version does not know.
template <class Division>
Division division_from(const std::string& text);

}  // namespace queens
