#include "host/model/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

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
  std::ranges::stable_partition(all, [](Piece piece) { return piece == Piece::king; });
  return all;
}

Piece parse_piece(char letter) {
  if (const PieceRow* const row = row_for_letter(letter)) return row->piece;
  throw InputError(fmt::format("'{}' is not a piece; use one of {}", letter, letters_of(pieces_by_rank())));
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
