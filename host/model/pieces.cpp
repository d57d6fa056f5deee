#include "host/model/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {

std::vector<Piece> all_pieces() {
  std::vector<Piece> all(piece_table.size());
  std::ranges::transform(piece_table, all.begin(), &PieceRow::piece);
  return all;
}

std::vector<Piece> pieces_by_rank() {
  std::vector<Piece> all = all_pieces();
  std::ranges::stable_sort(all, {},
                           [](Piece piece) { return std::string_view("KQRBN").find(static_cast<char>(piece)); });
  return all;
}

Piece parse_piece(char letter) {
  if (const PieceRow* const row = row_for_letter(letter)) return row->piece;
  throw InputError(fmt::format("'{}' is not a piece; use one of {}", letter, letters_of(pieces_by_rank())));
}

Piece piece_named(std::string_view name) {
  if (name.size() == 1) return parse_piece(name[0]);
  std::string plain;
  for (const char letter : name) {
    if (letter != '-') plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (plain.ends_with('s')) plain.pop_back();
  if (plain == "superqueen") return Piece::amazon;
  for (const PieceRow& row : piece_table) {
    std::string known(row.name);
    std::erase(known, '-');
    if (plain == known) return row.piece;
  }
  throw InputError(fmt::format("'{}' is not a piece; use one of {}, or its name", name, letters_of(pieces_by_rank())));
}

SymmetryGroup keeping_moves(SymmetryGroup group, Piece piece) {
  const u16 moves = row_of(piece).slides | row_of(piece).leaps;
  for (u8 symmetry = 0; symmetry < symmetry_count; ++symmetry) {
    for (std::size_t step = 0; step < steps.size(); ++step) {
      // On a board of one square, a symmetry acts on a step as on a vector.
      const auto moved = std::ranges::find(steps, image(steps[step], Symmetry{symmetry}, {1, 1})) - steps.begin();
      if ((moves >> step & 1) != (moves >> moved & 1)) group.members &= ~(1U << symmetry);
    }
  }
  return group;
}

const PieceRow& row_of(Piece piece) {
  return *row_for_letter(static_cast<char>(parse_piece(static_cast<char>(piece))));
}

std::vector<Piece> strongest_first(std::vector<Piece> pieces) {
  std::ranges::sort(pieces, {}, [](Piece piece) { return &row_of(piece); });
  return pieces;
}

std::string letters_of(const std::vector<Piece>& pieces) {
  std::string letters;
  for (const Piece piece : pieces) letters += static_cast<char>(piece);
  return letters;
}

std::string pieces_name(const std::vector<Piece>& pieces) {
  if (pieces.empty()) return "no pieces";
  if (std::ranges::count(pieces, pieces[0]) != std::ssize(pieces)) return letters_of(pieces);
  return fmt::format("{} {}{}", pieces.size(), name_of(pieces[0]), pieces.size() == 1 ? "" : "s");
}

std::string_view name_of(Piece piece) { return row_of(piece).name; }
}  // namespace queens
