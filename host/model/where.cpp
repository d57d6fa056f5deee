#include "host/model/where.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

Square on_board(Square square, Size size) {
  if (!size.contains(square)) {
    throw InputError(fmt::format("row {}, column {} is off the {} board", square.row, square.column, size_name(size)));
  }
  return square;
}

bool keeps(Symmetry symmetry, const WideSquareSet& squares, Size size) {
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Square square{row, column};
      if (squares.contains(square) != squares.contains(image(square, symmetry, size))) return false;
    }
  }
  return true;
}

}  // namespace

void require_searchable(Size size, int longest_side) {
  if (std::min(size.rows, size.columns) < 1 || std::max(size.rows, size.columns) > longest_side) {
    throw InputError(fmt::format("a board's sides must be from 1 to {}, not {}", longest_side, size_name(size)));
  }
}

WideSquareSet wide_allowed_squares(Size size, const Where& where) {
  require_searchable(size, max_lines_side);
  WideSquareSet allowed = where.only ? WideSquareSet{} : WideSquareSet::whole(size);
  if (where.only) {
    for (const Square square : *where.only) allowed.insert(on_board(square, size));
  }
  for (const Square square : where.forbid) allowed.erase(on_board(square, size));
  for (const Square square : where.wall) allowed.erase(on_board(square, size));
  for (const Square square : where.cover.value_or(std::vector<Square>())) on_board(square, size);
  WideSquareSet taken;
  for (const auto [square, piece] : where.place) {
    if (!allowed.contains(on_board(square, size))) {
      throw InputError(fmt::format("a piece is placed on {}, where none may stand", square_name(square, size)));
    }
    if (taken.contains(square)) throw InputError(fmt::format("two pieces are placed on {}", square_name(square, size)));
    taken.insert(square);
  }
  return allowed;
}

SquareSet allowed_squares(Size size, const Where& where) {
  require_searchable(size);
  SquareSet allowed;
  std::copy_n(wide_allowed_squares(size, where).rows.begin(), max_side, allowed.rows.begin());
  return allowed;
}

WideSquareSet set_of(const std::vector<Square>& squares) {
  WideSquareSet set;
  for (const Square square : squares) set.insert(square);
  return set;
}

WideSquareSet target_squares(Size size, const Where& where) {
  WideSquareSet targets = where.cover ? set_of(*where.cover) : WideSquareSet::whole(size);
  for (const Square square : where.wall) targets.erase(square);
  return targets;
}

SymmetryGroup symmetries_keeping(Size size, const Where& where) {
  const WideSquareSet allowed = wide_allowed_squares(size, where);
  const Placement placed = image(where.place, Symmetry::identity, size);
  SymmetryGroup group;
  for (const Symmetry symmetry : members(SymmetryGroup::of(size))) {
    if (keeps(symmetry, allowed, size) && (where.wall.empty() || keeps(symmetry, set_of(where.wall), size)) &&
        (!where.cover || keeps(symmetry, target_squares(size, where), size)) &&
        image(placed, symmetry, size) == placed) {
      group.members |= 1U << static_cast<u8>(symmetry);
    }
  }
  return group;
}

std::vector<Symmetry> members(SymmetryGroup group) {
  std::vector<Symmetry> all;
  for (u8 index = 0; index < symmetry_count; ++index) {
    if (group.contains(Symmetry{index})) all.push_back(Symmetry{index});
  }
  return all;
}

Placement image(const Placement& placement, Symmetry symmetry, Size size) {
  Placement moved = placement;
  for (PlacedPiece& placed : moved) placed.square = image(placed.square, symmetry, size);
  std::ranges::sort(moved);
  return moved;
}

Placement canonical(const Placement& placement, SymmetryGroup group, Size size) {
  Placement least = image(placement, Symmetry::identity, size);
  for (const Symmetry symmetry : members(group)) least = std::min(least, image(placement, symmetry, size));
  return least;
}

int stabiliser_size(const Placement& placement, SymmetryGroup group, Size size) {
  const Placement sorted = image(placement, Symmetry::identity, size);
  return static_cast<int>(std::ranges::count_if(
      members(group), [&](Symmetry symmetry) { return image(sorted, symmetry, size) == sorted; }));
}

}  // namespace queens
