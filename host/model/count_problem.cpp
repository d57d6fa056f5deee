#include "host/model/count_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/model/assert.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

constexpr std::array<std::string_view, 6> count_method_names = {"auto",      "split",   "backtrack",
                                                                "reference", "cliques", "torus"};

void check_pieces(const CountProblem& problem) {
  const Size size = problem.size;
  const int number = *problem.queens;
  const std::string_view name = name_of(problem.piece);
  if (number < 0 || number > size.rows * size.columns) {
    throw InputError(fmt::format("the {} board takes from 0 to {} {}s, not {}", size_name(size),
                                 size.rows * size.columns, name, number));
  }
  for (const auto [square, piece] : problem.where.place) {
    if (piece == problem.piece) continue;
    throw InputError(fmt::format("only {}s can be placed here, not {}{}", name, static_cast<char>(piece),
                                 square_name(square, size)));
  }
  if (std::ssize(problem.where.place) > number) {
    throw InputError(
        fmt::format("{} {}s are placed, but only {} are wanted", problem.where.place.size(), name, number));
  }
}

}  // namespace

std::string_view name_of(CountMethod method) { return count_method_names.at(static_cast<std::size_t>(method)); }

CountMethod count_method_named(std::string_view name) {
  const auto index = std::ranges::find(count_method_names, name) - count_method_names.begin();
  if (index == std::ssize(count_method_names)) {
    throw InputError(
        fmt::format("`method` must be one of split, backtrack, torus, cliques, reference, not '{}'", name));
  }
  return static_cast<CountMethod>(index);
}

CountProblem checked(CountProblem problem) {
  const Size size = problem.size;
  allowed_squares(size, problem.where);
  problem.piece = row_of(problem.piece).piece;
  if (problem.how_many != HowMany::one) problem.queens = static_cast<int>(problem.where.place.size());
  problem.queens = problem.queens.value_or(std::min(size.rows, size.columns));
  check_pieces(problem);
  if (problem.torus && !size.is_square())
    throw InputError(fmt::format("a torus must be square, not {}", size_name(size)));
  if (problem.symmetry == Rotation::quarter_turn && !size.is_square()) {
    throw InputError(fmt::format("a quarter turn needs a square board, not {}", size_name(size)));
  }
  if (problem.where.cover) throw InputError("`cover` is about safe squares, so it has no meaning here");
  if (problem.variant != 0 && problem.variant != 1) throw InputError("`variant` must be 0 or 1");
  if (problem.variant != 0 && problem.method == CountMethod::automatic) problem.method = CountMethod::split;
  if (problem.variant != 0 && problem.method != CountMethod::split) {
    throw InputError(
        fmt::format("only the split method has variants, and this count uses {}", name_of(problem.method)));
  }
  return problem;
}

bool is_puzzle(const CountProblem& problem) {
  const Piece piece = problem.piece;
  return problem.where.wall.empty() &&
         (piece == Piece::queen || piece == Piece::semi_queen || (piece == Piece::amazon && !problem.torus));
}

Puzzle puzzle_of(const CountProblem& problem) {
  QUEENS_ASSERT(is_puzzle(problem));
  return {problem.size, problem.queens, problem.torus, problem.where, problem.piece};
}

SymmetryGroup symmetries_of(const CountProblem& problem) {
  return keeping_moves(symmetries_keeping(problem.size, problem.where), problem.piece);
}

std::string search_label(const CountProblem& problem) {
  const int usual = std::min(problem.size.rows, problem.size.columns);
  const int number = problem.queens.value_or(usual);
  std::string text = size_name(problem.size) + (problem.torus ? " torus" : "");
  if (number != usual || problem.piece != Piece::queen || problem.how_many != HowMany::one)
    text += ", " + counted(number, name_of(problem.piece));
  return text;
}

std::vector<Symmetry> symmetries_to_count(const CountProblem& problem) {
  std::vector<Symmetry> symmetries = members(symmetries_of(problem));
  std::erase_if(symmetries, [&](Symmetry symmetry) {
    if (symmetry == Symmetry::identity || symmetry == Symmetry::three_quarter_turn) return true;
    // A queen shares a line with her reflection, so a reflection keeps only queens on its axis, itself a line.
    return symmetry != Symmetry::half_turn && symmetry != Symmetry::quarter_turn && is_plain(problem) &&
           problem.queens > 1;
  });
  return symmetries;
}

}  // namespace queens
