#include "python/core/problems.hpp"

#include <algorithm>
#include <functional>

#include "queens/notation.hpp"

namespace queens::python {
namespace {

auto size_up_to(int longest_side) {
  return [=](nb::handle value) { return to_size(value, longest_side); };
}

template <typename Problem>
Problem peaceful_problem(Arguments& arguments) {
  Problem problem;
  arguments.require("size", problem.size, size_up_to(max_side));
  if (arguments.has("queens") && arguments.has("number"))
    throw InputError("`number` and `queens` are the same; give one");
  for (const char* const name : {"queens", "number"}) {
    arguments.read(name, problem.queens, [&](nb::handle value) -> std::optional<int> {
      if constexpr (std::is_same_v<Problem, CountProblem>) {
        if (nb::isinstance<nb::str>(value)) {
          problem.how_many = index_of(value, {"all", "most"}) == 0 ? HowMany::all : HowMany::most;
          return {};
        }
      }
      return integer_from(0, problem.size.rows * problem.size.columns)(value);
    });
  }
  arguments.read("piece", problem.piece, parsed_by(piece_named));
  arguments.read("symmetry", problem.symmetry, parsed_by(rotation_named));
  arguments.read("torus", problem.torus, to_flag);
  arguments.read("unique", problem.unique, to_flag);
  problem.where = read_where(arguments, problem.size, problem.piece);
  return problem;
}

std::size_t to_show(nb::handle value) { return value.equal(nb::str("all")) ? show_all : to_integer(value, 0, INT_MAX); }

// All but the number of queens.
DominateProblem read_on_board(Arguments& arguments, Size size) {
  if (arguments.has("pieces") && (arguments.has("queens") || arguments.has("piece")))
    throw InputError("`pieces` lists all the pieces, so it goes with neither `queens` nor `piece`");
  DominateProblem problem{.size = size, .attack = attack_rules(arguments)};
  arguments.read("pieces", problem.pieces, parsed_by(parse_pieces));
  arguments.read("piece", problem.piece, parsed_by(piece_named));
  arguments.read("max_safe", problem.max_safe, integer_from(0, INT_MAX));
  arguments.read("first", problem.first, to_flag);
  arguments.read("independent", problem.independent, to_flag);
  arguments.read("quadrants", problem.quadrants, to_flag);
  arguments.read("connected", problem.connected, to_flag);
  arguments.read("most", problem.most, to_flag);
  arguments.read("bishops", problem.bishops, parsed_by(bishops_named));
  arguments.read("method", problem.method, parsed_by(dominate_method_named));
  arguments.read("show", problem.show, to_show);
  arguments.read("every_placement", problem.every_placement, to_flag);
  arguments.read("attacks", problem.attacks, to_flag);
  const std::vector<Piece>& pieces = problem.pieces;
  const bool alike = !pieces.empty() && std::ranges::count(pieces, pieces[0]) == std::ssize(pieces);
  problem.where = read_where(arguments, size, alike ? pieces[0] : problem.piece);
  return problem;
}

auto one_or_more(auto convert) {
  return [=](nb::handle value) {
    const bool is_one = nb::isinstance<nb::str>(value) || !nb::hasattr(value, "__iter__");
    auto values = is_one ? std::vector{convert(value)} : list_of(convert)(value);
    if (values.empty()) throw InputError("expected at least one");
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  };
}

}  // namespace

Where read_where(Arguments& arguments, Size size, Piece unnamed) {
  // A named set on a larger board could fill the memory.
  for (const std::string name : {"place", "forbid", "only", "wall", "cover"}) {
    if (std::max(size.rows, size.columns) > longest_detailed_side && arguments.has(name.c_str()))
      throw InputError('`' + name + "` needs a board with sides up to " + std::to_string(longest_detailed_side));
  }
  const auto squares = [=](nb::handle value) { return to_squares(value, size); };
  Where where;
  arguments.read("place", where.place, [=](nb::handle value) { return to_placed_pieces(value, size, unnamed); });
  arguments.read("forbid", where.forbid, squares);
  arguments.read("only", where.only, squares);
  arguments.read("wall", where.wall, squares);
  arguments.read("cover", where.cover, squares);
  return where;
}

CountProblem count_problem(Arguments& arguments) {
  auto problem = peaceful_problem<CountProblem>(arguments);
  arguments.read("method", problem.method, parsed_by(count_method_named));
  arguments.read("by_square", problem.by_square, to_flag);
  arguments.read("variant", problem.variant, integer_from(0, 1));
  return problem;
}

ListProblem list_problem(Arguments& arguments) {
  auto problem = peaceful_problem<ListProblem>(arguments);
  arguments.read("limit", problem.limit, integer_from(0LL, LLONG_MAX));
  return problem;
}

SolveProblem solve_problem(Arguments& arguments) {
  SolveProblem problem;
  arguments.require("size", problem.size, integer_from(1, most_solved_queens));
  problem.where = read_where(arguments, {problem.size, problem.size});
  arguments.read("method", problem.method, one_of<SolveMethod>({"repair", "shuffle"}));
  arguments.read("seed", problem.seed, integer_from(0LL, LLONG_MAX));
  arguments.read("max_attempts", problem.max_attempts, integer_from(1LL, LLONG_MAX));
  return problem;
}

DominateProblem dominate_problem(Arguments& arguments) {
  Size size;
  arguments.require("size", size, size_up_to(max_lines_side));
  DominateProblem problem = read_on_board(arguments, size);
  arguments.read("queens", problem.pieces,
                 [&](nb::handle value) { return std::vector(to_integer(value, 1, most_pieces), problem.piece); });
  return problem;
}

Sweep sweep_problem(Arguments& arguments) {
  if (!arguments.has("queens") && !arguments.has("pieces")) throw InputError("a sweep needs `queens` or `pieces`");
  std::vector<Size> sizes;
  arguments.require("sizes", sizes, one_or_more(size_up_to(max_lines_side)));
  // The sets of squares mean something else on each board, so all is read once for each.
  std::vector<DominateProblem> boards;
  const Arguments unread = arguments.copy();
  for (const Size size : sizes) boards.push_back(read_on_board(arguments = unread.copy(), size));

  Sweep sweep;
  std::vector<int> numbers;
  arguments.read("queens", numbers, one_or_more(integer_from(1, most_pieces)));
  arguments.read("cell_time_limit", sweep.cell_time_limit, to_seconds);
  for (const DominateProblem& board : boards) {
    if (numbers.empty()) sweep.cells.push_back(board);
    for (const int number : numbers) sweep.cells.emplace_back(board).pieces.assign(number, board.piece);
  }
  return sweep;
}

AttackRules attack_rules(Arguments& arguments) {
  AttackRules rules;
  arguments.read("total", rules.total, to_flag);
  arguments.read("torus", rules.torus, to_flag);
  arguments.read("x_ray", rules.x_ray, to_flag);
  return rules;
}

ReadOptions read_options(Arguments& arguments) {
  ReadOptions options{.knows_walls = arguments.has("wall")};
  arguments.read("size", options.size, size_up_to(longest_checked_side));
  arguments.read("first_column", options.first_column, integer_from(0, 1));
  arguments.read("lines_together", options.lines_together, to_flag);
  arguments.read("numbers", options.numbers, one_of<Numbers>({"columns", "pairs", "squares", "unidom", "dimacs"}));
  arguments.read("from_centre", options.from_centre, to_flag);
  return options;
}

}  // namespace queens::python
