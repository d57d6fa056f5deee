// Lists of squares, of coordinates, of square numbers, and of each row's column.
#include <fmt/ranges.h>

#include <functional>

#include "host/model/positions/rows.hpp"

namespace queens::reading {
namespace {

constexpr int centre = -1;  // in place of the 0 or 1 that numbers count from

int entries_in(const Row& list) { return static_cast<int>(list.cells.size()) / (list.kind == Kind::pairs ? 2 : 1); }

// Settles whether the row is a list, and of what. Blanks at its end are empty rows only where --size bears that out.
bool settle_list(Row& row, int row_count, const Request& options) {
  if (row.taken || (row.kind != Kind::numbers && row.kind != Kind::squares)) return false;
  Cells& cells = row.cells;
  const int rows = options.size ? options.size->rows : 0;
  const bool must_be_pair = options.is_set() || row.axes != Axes::unnamed;
  while (must_be_pair && cells.size() > 2 && cells.back().empty()) cells.pop_back();
  const bool has_two = row.kind == Kind::numbers && cells.size() == 2 && std::ranges::none_of(cells, is_blank);
  const bool expects_pairs = rows != 2 || must_be_pair;
  if (has_two && (options.numbers ? options.numbers == Numbers::pairs : expects_pairs)) row.kind = Kind::pairs;
  const size_t with_blanks = cells.size();
  while (cells.size() > 1 && cells.back().empty() && std::ssize(cells) != rows) cells.pop_back();
  row.open_ended = with_blanks > cells.size() + (cells.size() > 2 ? 1 : 0);  // a longer list may have a closing comma
  // As in 15863724, which is too large for one entry of a list that is written downwards.
  const size_t digits = cells.size() == 1 && !options.numbers && number_of(cells[0]) > row_count ? cells[0].size() : 0;
  const auto permutes = [&](Cell all) { return std::ranges::is_permutation(cells[0], all.substr(0, digits)); };
  if (digits > 2 && (permutes("0123456789") || permutes("123456789"))) cells = characters(cells);
  return !std::ranges::all_of(cells, is_blank);
}

// `downwards` says that every line holds one entry.
bool continues_list(const Row& above, const Row& row, bool downwards, const Request& options) {
  if (above.kind != row.kind || above.axes != row.axes) return false;
  if (options.numbers == Numbers::dimacs) return above.cells.back() != "0";
  if (entries_in(row) == 1 && row.gap != Gap::end && (row.enclosed || row.line == above.last_line)) return true;
  if (options.is_set()) return row.kind != Kind::numbers;
  if (options.lines_together) return *options.lines_together;
  if (above.continues && (row.kind == Kind::pairs || (row.kind == Kind::squares && !above.framed))) return true;
  if (!downwards || (row.kind == Kind::numbers && options.size && options.size->rows == 1)) return false;
  if (row.kind != Kind::squares && &row == &above + 1 && row.gap == Gap::none) return true;
  fail(row.line, "an entry to a line could be one position or several; pass --lines together or --lines apart");
}

// Each list's cells are gathered in its first row.
std::vector<Row*> find_lists(Rows rows, const Request& options) {
  std::vector<Row*> parts, lists;
  bool downwards = true;
  for (Row& row : rows) {
    if (!settle_list(row, static_cast<int>(rows.size()), options)) continue;
    downwards = downwards && entries_in(row) == 1 && (parts.empty() || parts.back()->last_line < row.line);
    parts.push_back(&row);
  }
  for (size_t at = 0; at < parts.size(); ++at) {
    if (at == 0 || !continues_list(*parts[at - 1], *parts[at], downwards, options)) lists.push_back(parts[at]);
    if (lists.back() != parts[at]) std::ranges::copy(parts[at]->cells, std::back_inserter(lists.back()->cells));
    if (lists.back() != parts[at]) lists.back()->open_ended = false;  // the blanks were a margin
    lists.back()->last_line = parts[at]->last_line;
  }
  if (rows.size() == 1 || (downwards && lists.size() > 1 && !options.numbers)) return lists;
  // Among other lines, a lone number is a count, unless it could end the list above it. unidom ends with -1.
  const auto is_count = [&](const Row* list) {
    if (list->cells.size() > 1 || (list->open_ended && (options.is_set() || list->axes != Axes::unnamed))) return false;
    return options.numbers ? options.numbers == Numbers::unidom && list->cells[0] == "-1"
                           : number_of(list->cells[0]) >= 0;
  };
  const auto others = std::ranges::count_if(lists, std::not_fn(is_count));
  for (size_t at = 1; at < lists.size() && !options.numbers; ++at) {
    const Row &above = *lists[at - 1], &list = *lists[at];
    const bool follows = !is_count(&above) && !above.framed && (&list)[-1].last_line == above.last_line;
    if (!is_count(&list) || !follows || is_heading(above) || (others > 1 && number_of(list.cells[0]) == others))
      continue;
    fail(list.line, "this number could end the list above; join the lines, or start it with '# '");
  }
  std::erase_if(lists, is_count);
  return lists;
}

// Coordinates, perhaps after a word in the corner.
bool heads_grid(const Row& row) {
  const auto cells = std::span(row.cells).subspan(row.kind == Kind::spoilt ? 1 : 0);
  if (!row.label.empty() || row.kind == Kind::squares) return false;
  return is_heading(row) || (cells.size() > (row.framed ? 2 : 1) && coordinates_in(cells) == cells.size());
}

void refuse_slips(Rows rows, bool beside_board) {
  for (const Row& row : rows) {
    const bool is_slip = beside_board ? row.kind == Kind::spoilt && !row.reported && !heads_grid(row)
                                      : row.kind == Kind::spoilt || row.kind == Kind::half_pair;
    if (is_slip) fail(row.line, "this list has other things in it; mend it, or start it with '# '");
  }
}

// With no board to be captions of, all lists must be positions: not the queens and then the safe squares, say.
void require_queens(Rows rows) {
  Cell first;
  for (const Row& row : rows) {
    std::string name(row.label.substr(0, row.label.find_first_of("0123456789")));
    if (row.kind == Kind::caption || name.empty()) continue;
    if (first.empty()) first = row.label.substr(0, name.size());
    if (name != first) fail(row.line, "lists named {:.24} and {:.24}; start one with '# '", first, name);
    name[0] = static_cast<char>(std::tolower(name[0]));
    const bool is_call = row.kind == Kind::pairs && !row.enclosed && name.size() == 1;  // as in N(2, 3)
    const auto fits = [&](auto& kind) { return is_call ? kind.piece == Piece{first[0]} : name.starts_with(kind.name); };
    const auto* const named = std::ranges::find_if(piece_table, fits);
    if (named != piece_table.end() && named->piece != Piece::queen) fail(row.line, "give other pieces as in Bc4");
  }
}

// A negative coordinate shows that numbers count from the centre, a 0 that they count from 0, and the last line from 1.
int origin_of(const std::vector<Row*>& lists, const Request& options) {
  if (options.numbers >= Numbers::unidom) return options.numbers == Numbers::unidom ? 0 : 1;
  if (options.first_column || lists[0]->kind == Kind::squares) return options.first_column.value_or(1);
  int least = 1;
  bool has_last = false;
  for (const Row* list : lists) {
    const auto [rows, columns] = options.size.value_or(Size{entries_in(*list), entries_in(*list)});
    const long long last = options.numbers == Numbers::squares ? 1LL * rows * columns : columns;
    const size_t row_at = list->axes == Axes::column_first ? 1 : 0;
    for (size_t at = 0; at < list->cells.size(); ++at) {
      const int value = number_of(list->cells[at]).value_or(1);
      least = std::min(least, value);
      has_last = has_last || value >= (list->kind == Kind::pairs && at % 2 == row_at ? rows : last);
    }
  }
  if ((least < 0 || options.from_centre) && lists[0]->kind == Kind::pairs) return centre;
  if (least < 1 || has_last) return std::max(least, 0);
  if (options.is_set()) fail(lists[0]->line, "the pairs could count from 0 or from 1; name the squares, as in c3");
  fail(lists[0]->line, "the numbers could count from 0 or from 1; pass --from, and --size unless each row has a queen");
}

// On an even side the centre is a corner of four squares, and the coordinates are the odd numbers.
int from_centre(int at, int side) { return side % 2 == 1 ? side / 2 + at : at % 2 == 0 ? -1 : (side - 1 + at) / 2; }

Position read_names(const Row& list, Size size, Piece unnamed) try {
  std::string names = fmt::to_string(fmt::join(list.cells, " "));
  std::erase(names, '.');
  return {size, parse_placed_pieces(names, size, unnamed), "a list of squares", list.line};
} catch (const InputError& error) {
  fail(list.line, "{}", error.what());
}

Position read_numbers(const Row& list, int origin, const Request& options) {
  const int count = entries_in(list), line = list.line;
  const Size size = options.size.value_or(Size{count, count});
  const bool by_pair = list.kind == Kind::pairs, by_square = options.numbers >= Numbers::squares;
  if (by_pair && (list.axes == Axes::unknown || (origin == centre && list.axes == Axes::row_first))) {
    fail(line, "the header leaves the order of these pairs unclear; write row,column or x,y");
  }
  const bool is_turned = by_pair && origin != centre && list.axes == Axes::column_first;
  std::string notation = is_turned   ? "pairs of column and row"
                         : by_pair   ? "pairs"
                         : by_square ? "square numbers"
                                     : "columns";
  notation += origin == centre ? " from the centre" : fmt::format(" from {}", origin);
  const auto value = [&](int at) { return number_of(list.cells[at]).value_or(-1) - std::max(origin, 0); };
  if (options.numbers == Numbers::unidom && value(0) != count - 1) fail(line, "the first number must count the rest");
  if (!by_pair && !by_square && count != size.rows) fail(line, "--size has {} rows, the list {}", size.rows, count);
  Position position{size, {}, notation, line};
  for (int at = options.numbers == Numbers::unidom ? 1 : 0; at < count; ++at) {
    Square square = by_pair ? Square{value(2 * at), value(2 * at + 1)} : Square{at, value(at)};
    if (is_turned) std::swap(square.row, square.column);
    if (by_square) square = {square.column / size.columns, square.column % size.columns};
    if (origin == centre) square = {from_centre(-square.column, size.rows), from_centre(square.row, size.columns)};
    if (size.contains(square)) position.pieces.push_back({square, options.unnamed});
    // A SAT solver also lists the empty squares, and variables that are no square.
    if (size.contains(square) || list.cells[at].empty() || options.numbers == Numbers::dimacs) continue;
    const char* const way_out = options.is_set() ? "" : "; see --size, --from, --numbers";
    fail(line, "entry {} is off the {} board, as {}{}", at + 1, size_name(size), notation, way_out);
  }
  return position;
}

// Without --size, each row must have a queen and most columns too. Lists that start with 1, 2, 3 and so on may be
// numbered, so they must fill every column.
bool shows_size(const Position& position, bool may_be_numbered) {
  const int side = position.size.rows;
  std::vector<bool> rows(side), columns(side);
  for (const auto [square, piece] : position.pieces) rows[square.row] = columns[square.column] = true;
  const auto full_rows = std::ranges::count(rows, true), full_columns = std::ranges::count(columns, true);
  return full_columns == side || (full_rows == side && 2 * full_columns > side && !may_be_numbered);
}

// Whether the list gives the board's size, or only squares on which the board has pieces.
bool repeats(const Row& list, const Position& board, Request options) {
  const auto [rows, columns] = *(options.size = board.size);
  if (list.cells.size() == 2 && number_of(list.cells[0]) == rows && number_of(list.cells[1]) == columns) return true;
  return std::ranges::any_of(std::array{0, 1}, [&](int origin) {
    try {
      Position part = list.kind == Kind::squares ? read_names(list, board.size, options.unnamed)
                                                 : read_numbers(list, origin, options);
      std::ranges::sort(part.pieces);
      return std::ranges::includes(board.pieces, part.pieces, {}, &PlacedPiece::square, &PlacedPiece::square);
    } catch (const InputError&) {
      return false;
    }
  });
}

// Beside boards, a list is a position if it is bare and long enough for one like the first. Any other must add nothing.
void drop_captions(std::vector<Row*>& lists, const std::vector<Position>& boards, const Request& options) {
  const int least = std::max(3, static_cast<int>(boards[0].pieces.size()));
  std::erase_if(lists, [&](const Row* list) {
    if (list->reported || heads_grid(*list)) return true;
    if (list->label.empty() && entries_in(*list) >= least) return false;
    const auto below = std::ranges::upper_bound(boards, list->line, {}, &Position::line);
    if (below != boards.begin() && repeats(*list, below[-1], options)) return true;
    if (below != boards.end() && repeats(*list, *below, options)) return true;
    fail(list->line, "this list is not of the board beside it; check it alone, or start it with '# '");
  });
}

}  // namespace

void read_lists(Rows rows, Request options, std::vector<Position>& positions) {
  const bool beside_board = !positions.empty();
  if (beside_board) options.lines_together = false;
  refuse_slips(rows, beside_board);
  std::vector<Row*> lists = find_lists(rows, options);
  if (beside_board) drop_captions(lists, positions, options);
  if (!beside_board) require_queens(rows);
  if (lists.empty()) return;
  const Row& first = *lists[0];
  if (!options.size && first.kind != Kind::numbers && !positions.empty()) options.size = positions[0].size;
  if (options.is_set() && first.kind == Kind::numbers)
    fail(first.line, "expected two numbers to a line or bracket, or a {} grid", size_name(*options.size));
  const int origin = origin_of(lists, options);
  const bool by_name = first.kind == Kind::squares;
  const bool needs_size = by_name || options.numbers >= Numbers::squares || origin == centre;
  const bool may_be_numbered = lists.size() > 1 && coordinates_in(Cells{first.cells[0], lists[1]->cells[0]}) == 2;
  const bool may_be_heading = lists.size() > 1 && first.kind == Kind::numbers && is_heading(first) && !options.numbers;
  if (may_be_heading) fail(first.line, "this could be a heading; start it with '# ', or pass --numbers columns");
  for (Row* list : lists) {
    const bool is_alike = list->label.empty() == first.label.empty() || list->cells.size() == first.cells.size();
    if (list->kind != first.kind || !is_alike) fail(list->line, "this list is unlike the first; start one with '# '");
    if (needs_size && !options.size) fail(list->line, "a list of squares needs --size");
    positions.push_back(by_name ? read_names(*list, *options.size, options.unnamed)
                                : read_numbers(*list, origin, options));
    auto& [size, pieces, notation, line] = positions.back();
    const bool is_sparse = !options.size && (list->open_ended || !shows_size(positions.back(), may_be_numbered));
    if (is_sparse) fail(line, "a sparse list needs --size");
    if (!std::ranges::is_sorted(pieces)) std::ranges::sort(pieces);
    if (options.goal == Goal::squares) pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
    const auto twice = std::ranges::adjacent_find(pieces, {}, &PlacedPiece::square);
    if (twice != pieces.end()) fail(line, "two pieces stand on {}", square_name(twice->square, size));
    list->taken = true;
  }
}

}  // namespace queens::reading
