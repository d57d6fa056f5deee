// The values are from the On-Line Encyclopedia of Integer Sequences (oeis.org) and its contributors, apart from
// Q(28) and Q(29).
#include "host/model/published_counts.hpp"

#include <fmt/format.h>

#include <span>

#include "queens/errors.hpp"

namespace queens {
namespace {

// From n = 1.
constexpr u64 a000170[] = {1,
                           0,
                           0,
                           2,
                           10,
                           4,
                           40,
                           92,
                           352,
                           724,
                           2680,
                           14200,
                           73712,
                           365596,
                           2279184,
                           14772512,
                           95815104,
                           666090624,
                           4968057848,
                           39029188884,
                           314666222712,
                           2691008701644,
                           24233937684440,
                           227514171973736,
                           2207893435808352,
                           22317699616364044,
                           234907967154122528};
constexpr u64 a002562[] = {1,
                           0,
                           0,
                           1,
                           2,
                           1,
                           6,
                           12,
                           46,
                           92,
                           341,
                           1787,
                           9233,
                           45752,
                           285053,
                           1846955,
                           11977939,
                           83263591,
                           621012754,
                           4878666808,
                           39333324973,
                           336376244042,
                           3029242658210,
                           28439272956934,
                           275986683743434,
                           2789712466510289,
                           29363495934315694};
constexpr u64 a032522[] = {1,          0,           0,           2,           2,         4,         8,
                           4,          16,          12,          48,          80,        136,       420,
                           1240,       3000,        8152,        18104,       44184,     144620,    375664,
                           1250692,    3581240,     11675080,    34132592,    115718268, 320403024, 1250901440,
                           3600075088, 14589438024, 43266334696, 181254386312};
constexpr u64 a033148[] = {1,   0, 0, 2,   2,   0, 0, 0,    0,    0, 0, 8,     8,     0, 0, 64,
                           128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0, 32896, 43776, 0, 0, 406784};
constexpr u64 a051906[] = {
    1,      0, 0, 0, 10,        0, 28,         0, 0, 0, 88,           0, 4524,           0, 0, 0, 140692, 0,
    820496, 0, 0, 0, 128850048, 0, 1957725000, 0, 0, 0, 605917055356, 0, 13404947681712, 0};
constexpr u64 a051223[] = {1,
                           0,
                           0,
                           0,
                           0,
                           0,
                           0,
                           0,
                           0,
                           4,
                           44,
                           156,
                           1876,
                           5180,
                           32516,
                           202900,
                           1330622,
                           8924976,
                           64492432,
                           495864256,
                           3977841852,
                           34092182276,
                           306819842212,
                           2883202816808,
                           28144109776812,
                           286022102245804};
constexpr u64 a099152[] = {1,
                           1,
                           3,
                           7,
                           23,
                           83,
                           405,
                           2113,
                           12657,
                           82297,
                           596483,
                           4698655,
                           40071743,
                           367854835,
                           3622508685,
                           38027715185,
                           424060091065,
                           5006620130753,
                           62395131973755,
                           818456924866815,
                           11271715349614463};
// n queens on 2n x 2n.
constexpr u64 a348130[] = {4,        44,         1024,         34568,          1535440,
                           84871680, 5613017128, 432539436508, 38053315307904, 3763518275715424};
// A triangle from n = 0, with k from 0 to n in each row.
constexpr u64 a348129[] = {1,    1,   1,    1,     4,      0,       1,       9,       8,      0,     1,
                           16,   44,  24,   2,     1,      25,      140,     204,     82,     10,    1,
                           36,   340, 1024, 982,   248,    4,       1,       49,      700,    3628,  7002,
                           4618, 832, 40,   1,     64,     1288,    10320,   34568,   46736,  22708, 3192,
                           92,   1,   81,   2184,  25096,  131248,  310496,  312956,  119180, 13848, 352,
                           1,    100, 3480, 54400, 412596, 1535440, 2716096, 2119176, 636524, 56832, 724};

constexpr u64 q28 = 2'564'269'152'506'723'832;
constexpr Count q29 = Count{28'898'919'943} * 1'000'000'000 + 828'158'328;

std::optional<Published> term(const char* sequence, std::span<const u64> values, std::size_t index) {
  if (index >= values.size()) return {};
  return Published{std::string("OEIS ") + sequence, values[index]};
}

}  // namespace

std::optional<Published> published(const Puzzle& puzzle, Quantity quantity) {
  const int n = puzzle.size.rows;
  if (!puzzle.size.is_square() || !puzzle.is_unrestricted() || puzzle.queens > n) return {};
  if (puzzle.piece != Piece::queen) {
    if (quantity != Quantity::solutions || puzzle.torus || !puzzle.is_full()) return {};
    return puzzle.piece == Piece::amazon ? term("A051223", a051223, n - 1) : term("A099152", a099152, n - 1);
  }
  if (puzzle.torus || !puzzle.is_full()) {
    if (quantity != Quantity::solutions) return {};
    if (!puzzle.torus && n > 10 && n == 2 * puzzle.queens) return term("A348130", a348130, puzzle.queens - 1);
    if (!puzzle.torus) return term("A348129", a348129, n * (n + 1) / 2 + puzzle.queens);
    return puzzle.is_full() ? term("A051906", a051906, n - 1) : std::nullopt;
  }
  if (quantity == Quantity::solutions && n == 28)
    return Published{"each of peterallenwebb/pnqueens and SergeyChere/colorsplit-nqueens", q28};
  if (quantity == Quantity::solutions) return term("A000170", a000170, n - 1);
  if (quantity == Quantity::classes) return term("A002562", a002562, n - 1);
  if (quantity == Quantity::kept_by_half_turn) return term("A032522", a032522, n - 1);
  return term("A033148", a033148, n - 1);
}

void check_published(const Puzzle& puzzle, Quantity quantity, Count found) {
  const std::optional<Published> known = published(puzzle, quantity);
  if (known && known->value != found) {
    throw Mismatch(fmt::format("{}: the search found {}, but {} gives {}", puzzle.label(), to_string(found),
                               known->source, to_string(known->value)));
  }
}

std::string remark_on_solutions(const Puzzle& puzzle, Count found) {
  if (puzzle.size != Size{29, 29} || !puzzle.is_unrestricted() || !puzzle.is_full() || puzzle.torus) return {};
  if (puzzle.piece != Piece::queen) return {};
  const char* const run = "the one count reported so far, by peterallenwebb/pnqueens";
  if (found == q29) return fmt::format("this agrees with {}", run);
  return fmt::format("this differs from {}, which is {}; at least one of the two is wrong", run, to_string(q29));
}

}  // namespace queens
