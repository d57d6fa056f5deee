// The problems that Python's arguments pose. A new field needs a line here and one in python/queens/_questions.py.
#pragma once

#include "python/core/arguments.hpp"
#include "queens/check.hpp"
#include "queens/count.hpp"
#include "queens/dominate.hpp"
#include "queens/list.hpp"
#include "queens/solve.hpp"

namespace queens::python {

CountProblem count_problem(Arguments& arguments);
ListProblem list_problem(Arguments& arguments);
SolveProblem solve_problem(Arguments& arguments);
DominateProblem dominate_problem(Arguments& arguments);

struct Sweep {
  std::vector<DominateProblem> cells;
  std::optional<double> cell_time_limit;
};
Sweep sweep_problem(Arguments& arguments);

Where read_where(Arguments& arguments, Size size, Piece unnamed = Piece::queen);
AttackRules attack_rules(Arguments& arguments);
ReadOptions read_options(Arguments& arguments);

}  // namespace queens::python
