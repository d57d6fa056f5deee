#include "host/model/dominate_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "host/model/pieces.hpp"
#include "host/model/where.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

constexpr std::array<std::string_view, 5> method_names{"auto", "lines", "squares", "reference", "prices"};
constexpr std::array<std::string_view, 3> bishops_names{"any", "opposite", "same"};

void require(bool holds, const std::string& message) {
  if (!holds) throw InputError(message);
}

void sort_squares(std::vector<Square>& squares) {
  std::ranges::sort(squares);
  squares.erase(std::unique(squares.begin(), squares.end()), squares.end());
}

void check_pieces(const DominateProblem& problem, bool is_cell) {
  const auto count = [&](Piece piece) { return std::ranges::count(problem.pieces, piece); };
  const int room = wide_allowed_squares(problem.size, problem.where).count();
  for (const Piece piece : problem.pieces) parse_piece(static_cast<char>(piece));
  require(is_cell || std::ssize(problem.pieces) <= room,
          fmt::format("{} pieces do not fit on the {} {}", problem.pieces.size(), room,
                      room == area_of(problem.size) ? "squares of the " + size_name(problem.size) + " board"
                                                    : "allowed squares"));
  require(!is_cell || !problem.pieces.empty(), "each cell of a sweep needs its pieces");
  for (const PlacedPiece placed : problem.where.place) {
    require(problem.pieces.empty() ||
                std::ranges::count(problem.where.place, placed.piece, &PlacedPiece::piece) <= count(placed.piece),
            fmt::format("`place` puts down more {}s than the {} among the pieces", name_of(placed.piece),
                        count(placed.piece)));
  }
  require(!problem.quadrants || count(Piece::queen) == 4, "`quadrants` needs exactly four queens among the pieces");
  require(problem.bishops == Bishops::any || count(Piece::bishop) == 2,
          "`bishops` needs exactly two bishops in `pieces`");
}

void check_rules(const DominateProblem& problem) {
  const Size size = problem.size;
  const std::string board = size_name(size);
  const bool even = size.rows % 2 == 0 && size.columns % 2 == 0;
  require(!problem.quadrants || even, fmt::format("`quadrants` needs a board with even sides, not {}", board));
  require(!problem.attack.torus || size.is_square(), fmt::format("`torus` needs a square board, not {}", board));
  require(!problem.attack.torus || even || problem.bishops == Bishops::any,
          "`bishops` has no meaning on an odd torus, where every diagonal has both colours");
  require(!problem.most || !problem.pieces.empty(), "`most` needs the pieces: give `queens` or `pieces`");
  require(!problem.most || !problem.max_safe, "`most` looks for many safe squares, so it does not go with `max_safe`");
  require(!problem.connected || !problem.independent,
          "`connected` pieces attack each other, so they are not `independent`");
  require(problem.max_safe.value_or(0) >= 0, "`max_safe` cannot be negative");
  require(!problem.first || !problem.every_placement,
          "`first` gives one board, so it does not go with `every_placement`");
}

}  // namespace

std::string_view name_of(DominateMethod method) { return method_names.at(static_cast<size_t>(method)); }
std::string_view name_of(Bishops bishops) { return bishops_names.at(static_cast<size_t>(bishops)); }

DominateMethod dominate_method_named(std::string_view name) {
  const auto* const found = std::ranges::find(method_names, name);
  require(found != method_names.end(),
          fmt::format("`method` must be lines, prices, squares or reference here, not '{}'", name));
  return static_cast<DominateMethod>(found - method_names.begin());
}

Bishops bishops_named(std::string_view name) {
  const auto* const found = std::ranges::find(bishops_names, name);
  require(found != bishops_names.end(), fmt::format("`bishops` must be opposite or same, not '{}'", name));
  return static_cast<Bishops>(found - bishops_names.begin());
}

DominateProblem checked(DominateProblem problem, bool is_cell) {
  require_searchable(problem.size, max_lines_side);
  problem.piece = parse_piece(static_cast<char>(problem.piece));
  if (problem.quadrants && problem.pieces.empty() && problem.piece == Piece::queen)
    problem.pieces.assign(4, Piece::queen);
  check_rules(problem);
  check_pieces(problem, is_cell);
  problem.pieces = strongest_first(problem.pieces);
  std::ranges::sort(problem.where.place);
  sort_squares(problem.where.forbid);
  sort_squares(problem.where.wall);
  if (problem.where.cover) sort_squares(*problem.where.cover);
  if (problem.where.only) sort_squares(*problem.where.only);
  if (problem.first) problem.show = std::min<size_t>(problem.show, 1);
  return problem;
}

std::string search_label(const DominateProblem& problem) {
  return fmt::format("{}, {}", size_name(problem.size), pieces_name(problem.pieces));
}

SymmetryGroup symmetries_of(const DominateProblem& problem) {
  SymmetryGroup group = symmetries_keeping(problem.size, problem.where);
  for (const Piece piece : std::set(problem.pieces.begin(), problem.pieces.end())) group = keeping_moves(group, piece);
  return group;
}

bool fits(const DominateProblem& problem) {
  return std::ssize(problem.pieces) <= wide_allowed_squares(problem.size, problem.where).count();
}

DominateProblem with_added(DominateProblem asked, int added) {
  asked.max_safe = asked.max_safe.value_or(0);
  asked.pieces.assign(added, asked.piece);
  for (const PlacedPiece placed : asked.where.place) asked.pieces.push_back(placed.piece);
  asked.pieces = strongest_first(asked.pieces);
  return asked;
}

}  // namespace queens
