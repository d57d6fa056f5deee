// Prints counts, for `count` and for `merge`.
#pragma once

#include <functional>

#include "host/cli/command.hpp"
#include "queens/count.hpp"

namespace queens::cli {

// Reads --format (text, json, csv or bfile), --value and --quiet. Call the result for each problem in turn.
std::function<void(const CountResult&)> count_printer(const Arguments& arguments);

// Throws InputError if those options cannot show the answer to this problem.
void require_printable(const Arguments& arguments, const CountProblem& problem);

}  // namespace queens::cli
