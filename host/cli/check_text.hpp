// The report of `queens check` on one position.
#pragma once

#include "host/pictures/picture.hpp"
#include "queens/check.hpp"

namespace queens::cli {

std::string check_text(const CheckedPosition& checked, bool colour);

// A line that names the lines that were passed over, or nothing if there are none.
std::string captions_text(const std::vector<int>& lines);

}  // namespace queens::cli
