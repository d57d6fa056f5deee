#include "queens/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "queens/count_type.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

std::vector<std::string_view> list_items(std::string_view text) {
  std::vector<std::string_view> items;
  for (size_t start = 0; (start = text.find_first_not_of(", ", start)) != std::string_view::npos;) {
    items.push_back(text.substr(start, text.find_first_of(", ", start) - start));
    start += items.back().size();
  }
  if (items.empty()) throw InputError("expected a list of squares, such as d4,e6");
  return items;
}

void add_rectangle(Square a, Square b, std::vector<Square>& squares) {
  for (int row = std::min(a.row, b.row); row <= std::max(a.row, b.row); ++row) {
    for (int column = std::min(a.column, b.column); column <= std::max(a.column, b.column); ++column) {
      squares.push_back({row, column});
    }
  }
}

}  // namespace

std::string to_string(Count count) { return fmt::format("{}", count); }

std::string size_name(Size size) { return fmt::format("{}x{}", size.rows, size.columns); }

std::string file_name(int column) {
  std::string name;
  for (int rest = column + 1; rest > 0; rest = (rest - 1) / 26) {
    name.insert(name.begin(), static_cast<char>('a' + (rest - 1) % 26));
  }
  return name;
}

std::string square_name(Square square, Size size) {
  return file_name(square.column) + std::to_string(size.rows - square.row);
}

std::vector<std::string> names(const std::vector<Square>& squares, Size size) {
  std::vector<std::string> all;
  all.reserve(squares.size());
  for (const Square square : squares) all.push_back(square_name(square, size));
  return all;
}

std::vector<std::string> names(const std::vector<PlacedPiece>& pieces, Size size, bool letters) {
  std::vector<std::string> all;
  all.reserve(pieces.size());
  for (const auto [square, piece] : pieces) {
    all.push_back(std::string(letters ? 1 : 0, static_cast<char>(piece)) + square_name(square, size));
  }
  return all;
}

std::string fen(Size size, const Placement& pieces) {
  std::string text;
  auto next = pieces.begin();
  for (int row = 0; row < size.rows; ++row) {
    if (row > 0) text += '/';
    int column = 0;
    for (; next != pieces.end() && next->square.row == row; ++next) {
      if (next->square.column > column) text += std::to_string(next->square.column - column);
      text += static_cast<char>(next->piece);
      column = next->square.column + 1;
    }
    if (column < size.columns) text += std::to_string(size.columns - column);
  }
  return text;
}

std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", to_string(count), noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string duration_name(double seconds) {
  constexpr double day = 86400;
  if (seconds < 0.001) return "under 0.001 s";
  if (seconds < 9.95) return fmt::format("{:.2g} s", seconds);
  if (seconds >= 730 * day) return fmt::format("{:.3g} years", seconds / (365.25 * day));
  if (seconds >= 2 * day) return fmt::format("{:.1f} days", seconds / day);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string_view name_of(Rotation rotation) {
  constexpr std::array<std::string_view, 3> all{"none", "half-turn", "quarter-turn"};
  return all.at(static_cast<size_t>(rotation));
}

Rotation rotation_named(std::string_view name) {
  for (const Rotation rotation : {Rotation::none, Rotation::half_turn, Rotation::quarter_turn}) {
    if (name == name_of(rotation)) return rotation;
  }
  throw InputError(fmt::format("`symmetry` must be half-turn or quarter-turn, not '{}'", name));
}

long long parse_integer(std::string_view text, long long least, long long most, std::string_view what) {
  long long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < least || value > most) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
  }
  return value;
}

std::vector<int> parse_range(std::string_view text, int least, int most, std::string_view what) {
  const size_t dots = text.find("..");
  const auto first = parse_integer(text.substr(0, dots), least, most, what);
  const auto last = dots == std::string_view::npos ? first : parse_integer(text.substr(dots + 2), least, most, what);
  if (last < first) throw InputError(fmt::format("the range {} runs backwards; write {}..{}", text, last, first));
  std::vector<int> values(last - first + 1);
  std::ranges::iota(values, first);
  return values;
}

Size parse_size(std::string_view text, int longest_side) {
  const auto side = [&](std::string_view part) {
    return static_cast<int>(parse_integer(part, 1, longest_side, "a board's side"));
  };
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {side(text), side(text)};
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

std::vector<Size> parse_sizes(std::string_view text, int longest_side) {
  if (!text.contains("..")) return {parse_size(text, longest_side)};
  std::vector<Size> sizes;
  if (const size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    for (const int rows : parse_range(text.substr(0, cross), 1, longest_side, "a board's side")) {
      for (const int columns : parse_range(text.substr(cross + 1), 1, longest_side, "a board's side"))
        sizes.push_back({rows, columns});
    }
    return sizes;
  }
  for (const int side : parse_range(text, 1, longest_side, "a board's side")) sizes.push_back({side, side});
  return sizes;
}

std::vector<Piece> parse_pieces(std::string_view text) {
  std::vector<Piece> pieces;
  do {
    const size_t digits = text.find_first_not_of("0123456789");
    if (digits == std::string_view::npos)
      throw InputError("`pieces` takes letters from " + letters_of(pieces_by_rank()) + ", as in QQQQB or 4QB");
    const auto count = digits == 0 ? 1 : parse_integer(text.substr(0, digits), 1, most_pieces, "a count in `pieces`");
    pieces.insert(pieces.end(), count, parse_piece(text[digits]));
    if (pieces.size() > most_pieces)
      throw InputError(fmt::format("no board has room for more than {} pieces", most_pieces));
    text.remove_prefix(digits + 1);
  } while (!text.empty());
  return pieces;
}

Square parse_square(std::string_view text, Size size) {
  const auto* const digits = std::ranges::find_if_not(text, is_letter);
  long long rank = 0;
  const auto [end, error] = std::from_chars(digits, text.end(), rank);
  if (digits == text.begin() || digits - text.begin() > 8 || error != std::errc{} || end != text.end()) {
    throw InputError(fmt::format("'{}' is not a square, such as d4", text));
  }
  long long file = 0;
  for (const char letter : std::string_view(text.begin(), digits)) file = 26 * file + std::tolower(letter) - 'a' + 1;
  if (file > size.columns || rank < 1 || rank > size.rows) {
    throw InputError(fmt::format("{} is off the {} board", text, size_name(size)));
  }
  return {static_cast<int>(size.rows - rank), static_cast<int>(file - 1)};
}

std::vector<Square> parse_squares(std::string_view text, Size size) {
  const int bottom = size.rows - 1;
  const int right = size.columns - 1;
  std::vector<Square> squares;
  for (const std::string_view item : list_items(text)) {
    if (item == "diagonal") {
      for (int i = 0; i <= std::min(bottom, right); ++i) squares.push_back({bottom - i, i});
    } else if (item == "border") {
      for (const int row : {0, bottom}) add_rectangle({row, 0}, {row, right}, squares);
      for (const int column : {0, right}) add_rectangle({0, column}, {bottom, column}, squares);
    } else if (item == "corners") {
      squares.insert(squares.end(), {{0, 0}, {0, right}, {bottom, 0}, {bottom, right}});
    } else if (item == "black" || item == "white") {
      for (int row = 0; row <= bottom; ++row) {
        for (int column = (bottom - row + (item == "black" ? 0 : 1)) % 2; column <= right; column += 2)
          squares.push_back({row, column});
      }
    } else if (std::ranges::all_of(item, is_letter)) {
      throw InputError(
          fmt::format("'{}' is not a set; use diagonal, border, corners, black, white, a square such as d4, or a "
                      "rectangle such as a1:d4",
                      item));
    } else {
      const size_t colon = item.find(':');
      const Square first = parse_square(item.substr(0, colon), size);
      add_rectangle(first, colon == std::string_view::npos ? first : parse_square(item.substr(colon + 1), size),
                    squares);
    }
  }
  std::ranges::sort(squares);
  squares.erase(std::unique(squares.begin(), squares.end()), squares.end());
  return squares;
}

std::vector<PlacedPiece> parse_placed_pieces(std::string_view text, Size size, Piece unnamed) {
  const std::string last_name = file_name(size.columns - 1);
  const std::pair<size_t, std::string_view> last_file{last_name.size(), last_name};
  std::vector<PlacedPiece> pieces;
  for (const std::string_view item : list_items(text)) {
    // On a board wide enough to have it, `bc3` is a square, and the bishop needs a capital. The amazon always does, and
    // `AD4` is a square too.
    const std::string_view letters(item.begin(), std::ranges::find_if_not(item, is_letter));
    const bool is_file = item[0] >= 'a' && std::pair(letters.size(), letters) <= last_file;
    const bool named =
        item.size() > 2 && letters.size() > 1 && item[0] != 'a' && !(item[0] == 'A' && item[1] <= 'Z') && !is_file;
    pieces.push_back({parse_square(item.substr(named ? 1 : 0), size), named ? parse_piece(item[0]) : unnamed});
  }
  return pieces;
}

}  // namespace queens
