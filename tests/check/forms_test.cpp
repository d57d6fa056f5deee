// Prints random boards in each form, and reads them back.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "host/pictures/picture.hpp"
#include "tests/check/support.hpp"
#include "tests/support/catch.hpp"

using namespace queens;
using namespace queens::test;

namespace {

using Texts = std::vector<std::string>;

// In a row, {0} is its cells, {1} its rank, and {2} its number from the top, from 0. In the whole, {} is the rows.
struct GridForm {
  const char *empty, *queen, *between_cells, *row, *between_rows, *whole;
};

constexpr GridForm grid_forms[] = {
    {"0", "1", " ", "{0}", "\n", "{}"},
    {"0", "1", "", "{0}", "\r\n", "{}"},
    {".", "Q", "", "{0}", "\n", "Solution 1:\n{}\n------"},
    {".", "X", " ", "{0}", "\n", "{}"},
    {"-", "Q", " ", "  {0}", "\n", "{}"},
    {"_", "♛", "|", "|{0}|", "\n", "{}"},
    {".", "Q", " ", "{1} | {0} | {1}", "\n", "{}"},
    {".", "Q", " ", "Row {2}: {0}", "\n", "{}"},
    {" ", "Q", " | ", "| {0} |", "\n+---+---+\n", "+---+---+\n{}\n+---+---+"},
    {" ", "Q", " | ", "| {1} | {0} |", "\n", "|   | a | b | c |\n|---|---|---|---|\n{}"},
    {"", "1", ",", "{0}", "\n", "Board\n{}"},
    {"", "Q", "\t", "{0}", "\n", "{}"},
    {"FALSE", "TRUE", ";", "{0}", "\n", "{}"},
    {"\"0\"", "\"1\"", ",", "{0},", "\n", "{}"},
    {"0", "1", "  ", "{2}  {0}", "\n", "   0  1  2\n{}"},
    {"0.0e+00", "1.0e+00", " ", "{0}", "\n", "{}"},
    {"0", "1", ", ", "[{0}]", ",\n       ", "array([{}], dtype=int8)"},
    {"0.", "1.", " ", "[{0}]", "\n ", "[{}]"},
    {"False", " True", " ", "[{0}]", "\n ", "[{}]"},
    {"0", "1", ",\n    ", "[\n    {0}\n  ]", ",\n  ", "{{\"board\": [\n  {}\n]}}"},
    {"' '", "'Q'", ", ", "[{0}]", ", ", "board = [{}]"},
    {".", "Q", "", "\"{0}\"", ",", "[{}]"},
    {".", "Q", "", "{0}", ", ", "[{}]"},
    {"0", "1", ", ", "{{{0}}}", ", ", "Out[1]= {{{}}}"},
    {"0", "1", " ", "{0}", ";", "[{}]"},
    {"0", "1", ";", "[{0}]", ";", "[{}]"},
    {"0", "1", ", ", "{0}", "\n | ", "q = [| {} |];"},
    {"0", "1", " & ", "{0}", " \\\\\n", "\\begin{{matrix}}\n{}\n\\end{{matrix}}"},
};

Texts rows_in(const GridForm& form, Size size, const Placement& queens) {
  Texts rows;
  for (int row = 0; row < size.rows; ++row) {
    Texts cells(size.columns, form.empty);
    for (const auto [square, piece] : queens) {
      if (square.row == row) cells[square.column] = form.queen;
    }
    const std::string joined = fmt::to_string(fmt::join(cells, form.between_cells));
    rows.push_back(fmt::format(fmt::runtime(form.row), joined, size.rows - row, row));
  }
  return rows;
}

std::string wrapped(const char* whole, const Texts& parts, const char* between) {
  return fmt::format(fmt::runtime(whole), fmt::to_string(fmt::join(parts, between)));
}

// In an entry, {0} and {1} are the row and column from 0, {2} and {3} the same from 1, {4} and {5} x and y from the
// centre, {6} and {7} the square's number from 0 and from 1, and {8} its name.
struct ListForm {
  const char *entry, *between, *whole;
  ReadOptions options;  // a size here stands for the board's
};

constexpr ListForm list_forms[] = {
    {"{1}", " ", "{}"},
    {"{3}", ",", "{},"},
    {"{3}", "\n", "Column\n{}"},
    {"{1}", " ", "7. {}"},
    {"{3}", " ", "[1] {}"},
    {"{1}.", "\n ", "[{}]"},
    {"{1}", ", ", "array([{}])"},
    {"{3}", ", ", "q = array1d(1..10, [{}]);\n----------"},
    {"{1}", ", ", "{{\"queens\": [{}]}}"},
    {"[{0}, {1}]", ", ", "[{}]"},
    {"({2},{3})", ", ", "{}"},
    {"{0} {1}", "\n", "{}"},
    {"Queen {2}: ({0}, {1})", "\n", "{}"},
    {"queen({2},{3})", " ", "Answer: 1\n{}\nSATISFIABLE\n\nModels : 1+\nCalls : 1"},
    {"({4}, {5})", ", ", "{}", {four}},
    {"Q{8}", ", ", "{}", {four}},
    {"'{8}'", ", ", "[{}]", {four}},
    {"{7}", " ", "{}", {.size = four, .first_column = 1, .numbers = Numbers::squares}},
    {"{7}", " -1\nv ", "c 1 2 3 4\ns SATISFIABLE\nv {} 999 0", {.size = four, .numbers = Numbers::dimacs}},
};

Texts entries_in(const char* entry, Size size, const Placement& queens) {
  const auto centred = [&](int at) { return (2 * at + 1 - size.rows) / (size.rows % 2 + 1); };
  Texts entries;
  for (const auto [square, piece] : queens) {
    const auto [row, column] = square;
    const int number = row * size.columns + column;
    entries.push_back(fmt::format(fmt::runtime(entry), row, column, row + 1, column + 1, centred(column), -centred(row),
                                  number, number + 1, square_name(square, size)));
  }
  return entries;
}

}  // namespace

TEST_CASE("random grids read back from every form") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Size size{4 + trial % 10, 4 + trial % 10};
    const Placement queens = random_pieces(random, size, 1 + trial % 13, "Q");
    const std::string expected = fen(size, queens);
    const std::string twice = fmt::format("{0} {0}", expected);
    const ReadOptions options{trial % 4 == 0 ? std::optional(size) : std::nullopt};
    for (const GridForm& form : grid_forms) {
      const std::string text = wrapped(form.whole, rows_in(form, size, queens), form.between_rows);
      CAPTURE(text, options.size.has_value());
      REQUIRE(read(text, options) == expected);
      REQUIRE(read(fmt::format("{0}\n\n{0}", text), options) == twice);
    }
    for (const GridForm& form : std::span(grid_forms).first(4)) {
      Texts rows = rows_in(form, size, queens);
      for (std::string& row : rows) row += "    " + row;
      CAPTURE(rows);
      REQUIRE(read(wrapped("{}", rows, "\n"), options) == twice);
    }
  }
}

TEST_CASE("random lists read back from every form") {
  std::mt19937 random(4);
  for (int trial = 0; trial < 60; ++trial) {
    const Size size{4 + trial % 27, 4 + trial % 27};
    std::vector<int> columns(size.rows);
    std::ranges::iota(columns, 0);
    std::ranges::shuffle(columns, random);
    Placement queens;
    for (int row = 0; row < size.rows; ++row) queens.push_back({{row, columns[row]}});
    for (auto [entry, between, whole, options] : list_forms) {
      if (options.size || trial % 4 == 0) options.size = size;
      const std::string text = wrapped(whole, entries_in(entry, size, queens), between);
      CAPTURE(text, options.size.has_value());
      REQUIRE(read(text, options) == fen(size, queens));
    }
    const std::string unidom = std::to_string(size.rows) + wrapped(" {}\n-1\n", entries_in("{6}", size, queens), " ");
    REQUIRE(read(unidom, {.size = size, .numbers = Numbers::unidom}) == fen(size, queens));
  }
}

TEST_CASE("every picture reads back as the position that it shows") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const int longest = trial % 3 == 0 ? 32 : 4;
    const Size size{1 + static_cast<int>(random() % longest), 1 + static_cast<int>(random() % longest)};
    const Placement pieces = random_pieces(random, size, 1 + trial % 5, trial % 2 == 0 ? "Q" : "KQRBNAS");
    Picture picture{size, pieces, check(size, pieces, {.total = trial % 4 == 0}).safe_squares, "Class 1 <&>"};
    if (trial % 7 < 3) {
      picture.safe.clear();
      picture.where.forbid = parse_squares("diagonal", size);
      picture.where.wall = parse_squares("corners", size);
      picture.where.cover = parse_squares("border", size);
    }
    const std::string expected = fen(size, pieces);
    const std::string attacks = "Lines:\n" + number_grid(size, count_attacks(size, pieces));
    // A board that is far from square can look like something else.
    const auto [shorter, longer] = std::minmax(size.rows, size.columns);
    const ReadOptions options{shorter < 3 || longer >= 2 * shorter ? std::optional(size) : std::nullopt};
    for (const std::string& text : {expected, grid_text(size, pieces)}) {
      CAPTURE(text);
      const bool may_have_totals = !size.is_square() && read(text).contains("could be totals");
      REQUIRE(read(text, may_have_totals ? ReadOptions{size} : options) == expected);
    }
    for (const std::string& text : {board_text(picture, false) + attacks, svg({&picture, 1})}) {
      CAPTURE(text);
      REQUIRE(read(text, {.knows_walls = true}) == expected);
    }
  }
}
