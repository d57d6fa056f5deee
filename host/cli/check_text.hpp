// The report of `queens check` on one position.
#pragma once

#include "host/pictures/picture.hpp"
#include "queens/check.hpp"

namespace queens::cli {

std::string check_text(const CheckedPosition& checked, bool colour);

}  // namespace queens::cli
