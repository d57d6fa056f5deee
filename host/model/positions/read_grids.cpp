// Grids of 0 and 1, or of letters and dots, with or without frames and coordinates.
#include "host/model/positions/rows.hpp"

namespace queens::reading {
namespace {

bool is_grid_cell(Cell cell) { return mark_of(cell) || is_packed(cell); }
bool is_empty_mark(Cell cell) { return is_in(mark_of(cell), "0.-_*"); }
size_t width_of(const Row& row) { return row.cells.size() > 1 ? row.cells.size() : row.cells[0].size(); }

// More zeros and ones than a list of columns holds.
bool has_many_bits(const Row& row) {
  const auto bits = std::ranges::count_if(row.cells, [](Cell cell) { return mark_of(cell) > ' '; });
  const Cell last = row.cells.back();
  return (bits > 2 && 2 * bits > std::ssize(row.cells)) || (is_packed(last) && last.size() > 2 && last[0] == '0');
}

// Whether a run of rows holds grids, and not lists of numbers.
bool holds_grids(Rows rows, const Request& options) {
  if (std::ranges::count(rows, Kind::marks, &Row::kind) > 0) return true;
  if (options.numbers || (rows.size() == 1 && width_of(rows[0]) == 1)) return false;
  if (2 * std::ranges::count_if(rows, has_many_bits) >= std::max(std::ssize(rows), 3L)) return true;
  // The board is tiny, or its empty squares are blank.
  std::string marks;
  for (const Row& row : rows) {
    if (!std::ranges::all_of(row.cells, is_grid_cell)) return false;
    std::ranges::transform(row.cells, std::back_inserter(marks), mark_of);
  }
  if (is_in(' ', marks) && (is_in('0', marks) || (holds_only(marks, " ") && !rows[0].framed))) return false;
  const int width = static_cast<int>(width_of(rows[0]));
  if (options.size) return width == options.size->columns && rows.size() % options.size->rows == 0;
  if (width == 2 && rows[0].framed) fail(rows[0].line, "this could be a grid, columns or coordinates; pass --size");
  return true;
}

// Whether every row has a wider space after each `side` squares.
bool is_side_by_side(Rows rows, size_t side) {
  return std::ranges::all_of(rows, [&](const Row& row) {
    const auto space = [&](size_t at) { return row.cells[at].begin() - row.cells[at - 1].end(); };
    bool parted = side > 1 && row.cells.size() % side == 0 && std::ranges::none_of(row.cells, is_blank);
    for (size_t at = side; parted && at < row.cells.size(); at += side) parted = space(at) > space(at - 1);
    return parted;
  });
}

// A small x, which we draw on a forbidden square, is kept apart from X.
char sign_of(Cell cell) { return cell == "x" ? 'x' : mark_of(cell); }

// Which of the signs that a grid shows are pieces, or the squares of a set.
std::string piece_signs(const std::string& seen, bool has_ranks, int line, const Request& options) {
  const auto without = [](std::string signs, std::string_view others) {
    std::erase_if(signs, [&](char sign) { return is_in(sign, others); });
    return signs;
  };
  std::string signs = without(seen, " 0.-_");
  if (options.is_set() && signs.size() == 1) return signs;
  if (options.goal == Goal::squares && signs.size() > 1) fail(line, "the grid has the marks '{}'; keep one", signs);
  // Our own boards have coordinates, and letters for their pieces.
  const bool is_ours = has_ranks && std::ranges::any_of(signs, is_piece);
  if (is_ours && is_in('#', signs) && !options.knows_walls) fail(line, "this board has walls; name them with --wall");
  signs = without(signs, is_ours ? "*x+#" : "*");
  // Beside a letter, an X or a 1 may be an attacked square. With no piece in sight, a * or a 0 may be one.
  const std::string unlettered = without(signs, letters_of(all_pieces()));
  const bool is_queen = unlettered == "1" ? !is_in('Q', signs) : signs == "X" || (signs == "x" && !has_ranks);
  const bool is_clear = signs.empty() ? seen.size() == 1 : unlettered.empty() || is_queen;
  if (!is_clear) fail(line, "it is unclear which of '{}' are pieces; write Q and . instead", seen);
  return signs;
}

// Whether a line at the edge of a grid could hold the totals of the others. `cell(line, at)` may run either way. A
// square board often has such a line by chance, so there it must be all but full.
bool has_totals(size_t lines, size_t length, const auto& cell) {
  for (const size_t edge : {size_t{0}, lines - 1}) {
    size_t ones = 0, at = 0;
    for (; at < length; ++at) {
      int total = 0;
      for (size_t line = 0; line < lines; ++line) total += line != edge && mark_of(cell(line, at)) == '1';
      const bool is_corner = cell(edge, at).empty() && (at == 0 || at == length - 1);
      if (number_of(cell(edge, at)).value_or(0) != total && !is_corner) break;
      ones += total == 1;
    }
    if (at == length && ones > 1 && (lines != length || (ones > 2 && ones + 1 >= length))) return true;
  }
  return false;
}

Position position_in(Rows rows, size_t left, size_t columns, bool has_ranks, const Request& options) {
  Position position{{static_cast<int>(rows.size()), static_cast<int>(columns)}, {}, "a grid", rows[0].line};
  const auto cell = [&](size_t row, size_t column) { return rows[row].cells[left + column]; };
  const auto turned = [&](size_t column, size_t row) { return cell(row, column); };
  if (!options.size && (has_totals(rows.size(), columns, cell) || has_totals(columns, rows.size(), turned))) {
    fail(position.line, "a row or column at the edge could be totals; remove it, or pass --size {}",
         size_name(position.size));
  }
  std::string seen;
  for (const Row& row : rows) {
    for (const Cell each : std::span(row.cells).subspan(left, columns)) {
      if (!is_in(sign_of(each), seen)) seen += sign_of(each);
    }
  }
  const std::string signs = piece_signs(seen, has_ranks, position.line, options);
  for (int row = 0; row < position.size.rows; ++row) {
    for (int column = 0; column < position.size.columns; ++column) {
      const char sign = sign_of(cell(row, column));
      if (is_in(sign, signs))
        position.pieces.push_back({{row, column}, is_piece(sign) ? parse_piece(sign) : options.unnamed});
    }
  }
  return position;
}

struct GridReader {
  Rows all;
  const Request& options;
  std::vector<Position>& positions;
  std::optional<Size> size = options.size;

  // Leaves out the rows of other numbers, which are headings, counts or lists.
  void read_run(Rows rows) {
    const auto is_long = [](Cell cell) { return cell.size() > 2 && is_packed(cell); };
    const bool marks_empties = std::ranges::any_of(rows, [&](const Row& row) {
      return std::ranges::count_if(row.cells, is_empty_mark) > 1 || std::ranges::any_of(row.cells, is_long);
    });
    Row* top = rows.data();
    for (Row& row : rows) {
      Cells& cells = row.cells;
      if (marks_empties && !row.framed) {  // so the blanks at either end are only a margin
        while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
        cells.erase(cells.begin(), std::find_if_not(cells.begin(), cells.end() - 1, is_blank));
      }
      const bool is_count = marks_empties && cells.size() == 1 && !is_long(cells[0]) && !cells[0].starts_with('0');
      const bool fits = !is_count && std::all_of(cells.begin() + (cells.size() > 1), cells.end(), is_grid_cell);
      if (row.kind != Kind::marks && !has_many_bits(row) && !fits) read_boards({std::exchange(top, &row + 1), &row});
    }
    read_boards({top, std::to_address(rows.end())});
  }

  void read_boards(Rows rows) {
    for (size_t count = 0; !rows.empty(); rows = rows.subspan(count)) {
      count = remove_ranks(rows);
      const bool has_ranks = count > 0;
      const auto differs = [&](Row& row) { return row.gap != Gap::none && width_of(row) != width_of(rows[0]); };
      if (!has_ranks) count = std::ranges::find_if(rows, differs) - rows.begin();
      const size_t height = has_ranks ? count : height_of(rows.first(count));
      for (size_t top = 0; top < count; top += height) read_board(rows.subspan(top, height), has_ranks);
    }
  }

  // Returns how many of the first rows had coordinates. Where these could be squares, files must bear them out.
  size_t remove_ranks(Rows rows) const {
    Cells ranks;
    for (const Row& row : rows) {
      if (row.cells.size() < 2 || (!ranks.empty() && row.cells[0] == ranks[0])) break;
      ranks.push_back(row.cells[0]);
    }
    ranks.resize(coordinates_in(ranks));
    rows = rows.first(ranks.size());
    const Row& below = *std::min(std::to_address(rows.end()), &all.back());
    const bool over_files = !rows.empty() && is_heading(below) && below.cells.size() + 1 == rows[0].cells.size();
    if (!over_files && (rows.size() < 2 || std::ranges::all_of(ranks, is_grid_cell))) return 0;
    const auto has_two = [](const Row& row) { return row.cells.size() > 2 && row.cells[0] == row.cells.back(); };
    const bool on_both_sides = rows.size() > 1 && std::ranges::all_of(rows, has_two);
    for (Row& row : rows) row.cells = {row.cells.begin() + 1, row.cells.end() - on_both_sides};
    return rows.size();
  }

  // A blank line parts two boards, or else is a stray within one.
  size_t height_of(Rows rows) const {
    std::vector<size_t> gaps;
    for (size_t at = 1; at <= rows.size(); ++at) {
      if (at == rows.size() || rows[at].gap != Gap::none) gaps.push_back(at);
    }
    const auto parts_every = [&](size_t height) {
      return std::ranges::count_if(gaps, [&](size_t at) { return at % height == 0; }) * height == rows.size();
    };
    if (size && (gaps.size() == 1 ? rows.size() % size->rows == 0 : parts_every(size->rows))) return size->rows;
    if (options.is_set()) return rows.size();
    const size_t width = width_of(rows[0]);
    const bool is_even = gaps[0] > 1 && gaps[0] * gaps.size() == rows.size() && parts_every(gaps[0]);
    if (gaps.size() == 1 || (is_even && rows.size() != width)) return gaps[0];
    if (!is_even && width > 0 && parts_every(width)) return width;
    fail(rows[gaps[0]].line, "the blank line above could start a new board, or not; pass --size to say which");
  }

  void read_board(Rows rows, bool has_ranks) {
    for (Row& row : rows) {
      const bool is_all_packed = std::ranges::all_of(row.cells, is_packed) && !(has_ranks && mark_of(row.cells[0]));
      if (is_all_packed) row.cells = characters(row.cells);
      row.taken = true;
    }
    const Row& usual = rows[rows.size() > 2 && rows[1].cells.size() == rows[2].cells.size() ? 1 : 0];
    const size_t width = usual.cells.size();
    for (const Row& row : rows) {
      const auto odd = std::ranges::find_if_not(row.cells, mark_of);
      if (odd != row.cells.end()) fail(row.line, "'{:.24}' is not a square of a grid, such as . 0 1 or Q", *odd);
      const size_t count = row.cells.size();
      if (count != width) fail(row.line, "this row has {} squares, but line {} has {}", count, usual.line, width);
    }
    const size_t side = size ? size->columns : rows.size(), columns = is_side_by_side(rows, side) ? side : width;
    if (columns != rows.size() && !has_ranks && !size) require_shape(rows, columns);
    for (size_t left = 0; left < width; left += columns)
      positions.push_back(position_in(rows, left, columns, has_ranks, options));
  }

  // A board that is not square may have lost a row to a slip, or be several boards.
  void require_shape(Rows rows, size_t columns) const {
    const auto [shorter, longer] = std::minmax({rows.size(), columns});
    const size_t top = rows.data() - all.data();
    for (const size_t at : {top - 1, top + rows.size()}) {
      if (at >= all.size() || is_heading(all[at]) || all[std::max(at, top)].gap != Gap::none) continue;
      if (longer > shorter + 1 && width_of(all[at]) != columns) continue;
      fail(all[at].line, "this may be a row of the {}x{} grid; mend it, or pass --size", rows.size(), columns);
    }
    const bool is_far = longer >= 3 * shorter || longer % shorter == 0 || (longer + 1) % (shorter + 1) == 0;
    const bool has_edges = rows[0].framed || std::ranges::none_of(rows[0].cells, is_blank);
    if ((rows[0].enclosed && shorter > 1) || (!is_far && has_edges)) return;
    fail(rows[0].line, "this could be a {}x{} grid, or something else misread; pass --size", rows.size(), columns);
  }
};

}  // namespace

void read_grids(Rows rows, const Request& options, std::vector<Position>& positions) {
  const auto may_be_grid = [](const Row& row) { return row.kind == Kind::marks || row.kind == Kind::numbers; };
  const auto goes_on = [&](const Row& row) { return may_be_grid(row) && row.gap != Gap::end; };
  for (auto top = rows.begin(), end = top; (top = std::find_if(end, rows.end(), may_be_grid)) != rows.end();) {
    end = std::find_if_not(top + 1, rows.end(), goes_on);
    if (top != rows.begin() && top[-1].cells[0] == "Lines") {  // our table of the lines that cross each square
      for (Row& row : Rows(top, end)) row.kind = Kind::caption;
    } else if (holds_grids({top, end}, options)) {
      GridReader{rows, options, positions}.read_run({top, end});
    }
  }
}

}  // namespace queens::reading
