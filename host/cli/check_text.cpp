#include "host/cli/check_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "config.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/notation.hpp"

namespace queens::cli {
namespace {

constexpr size_t most_named = 32;
constexpr int longest_drawn_side = 52;

constexpr Piece kinds[] = {Piece::king, Piece::queen, Piece::rook, Piece::bishop, Piece::knight};

size_t count_of(Piece piece, const Placement& pieces) { return std::ranges::count(pieces, piece, &PlacedPiece::piece); }

// The first few of `count` items, after a colon.
std::string named(const auto& items, std::uint64_t count, const auto& name) {
  std::string text = count > 0 ? ":" : "";
  for (size_t at = 0; at < std::min(items.size(), most_named); ++at) text += ' ' + name(items[at]);
  return count > most_named ? text + " ..." : text;
}

std::string json_list(const auto& items, const auto& write) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + write(item);
  return '[' + text + ']';
}

}  // namespace

std::string check_text(const Checked& checked, bool colour) {
  const auto& [size, pieces, notation, line] = checked.position;
  const CheckResult& result = checked.result;
  const auto square = [&](Square at) { return square_name(at, checked.position.size); };
  const auto yes_or_no = [](bool answer) { return answer ? "yes" : "no"; };

  std::vector<std::string> census;
  for (const Piece kind : kinds) {
    if (const size_t count = count_of(kind, pieces); count > 0) census.push_back(counted(count, name_of(kind)));
  }
  if (census.empty()) census.emplace_back("no pieces");
  std::string text = fmt::format(
      "Read {} on {} ({}, line {}){}\n", fmt::join(census, ", "), size_name(size), notation, line,
      named(pieces, pieces.size(), [&](PlacedPiece at) { return static_cast<char>(at.piece) + square(at.square); }));
  if (std::max(size.rows, size.columns) <= longest_drawn_side)
    text += board_text({size, pieces, result.safe_squares}, colour);
  text += counted(result.safe, "safe square") + named(result.safe_squares, result.safe, square) + '\n';
  text += counted(result.attacking_pairs, "attacking pair") +
          named(result.pairs, result.attacking_pairs,
                [&](std::pair<Square, Square> pair) { return square(pair.first) + '-' + square(pair.second); });
  text += fmt::format("\nSolves N-queens: {}\nDominates: {}\n", yes_or_no(result.solves_queens),
                      yes_or_no(result.dominates));
  for (const auto& [rule, kept] : checked.verdicts) text += fmt::format("Keeps --{}: {}\n", rule, yes_or_no(kept));
  if (!checked.attacks.empty()) text += "Lines crossing each square:\n" + number_grid(size, checked.attacks);
  return text;
}

// No text of the user's reaches this, so nothing needs escaping.
std::string check_json(const Checked& checked) {
  const auto& [size, pieces, notation, line] = checked.position;
  const CheckResult& result = checked.result;
  const auto square = [&](Square at) { return '"' + square_name(at, checked.position.size) + '"'; };
  std::string letters;
  for (const Piece kind : kinds) letters.append(count_of(kind, pieces), static_cast<char>(kind));

  std::string text = fmt::format(R"({{"rows":{},"columns":{},"pieces":"{}","fen":"{}","notation":"{}","line":{})",
                                 size.rows, size.columns, letters, fen(size, pieces), notation, line);
  text += fmt::format(
      R"(,"safe":{},"safe_squares":{},"attacking_pairs":{},"pairs":{},"lists_truncated":{})", result.safe,
      json_list(result.safe_squares, square), result.attacking_pairs,
      json_list(result.pairs, [&](auto pair) { return '[' + square(pair.first) + ',' + square(pair.second) + ']'; }),
      result.safe > result.safe_squares.size() || result.attacking_pairs > result.pairs.size());
  text += fmt::format(R"(,"solves_queens":{},"dominates":{},"total":{},"torus":{},"x_ray":{})", result.solves_queens,
                      result.dominates, checked.rules.total, checked.rules.torus, checked.rules.x_ray);
  for (const auto& [rule, kept] : checked.verdicts)
    text += fmt::format(R"(,"keeps_{}":{})", rule.substr(0, rule.find(' ')), kept);
  for (auto row = checked.attacks.begin(); row != checked.attacks.end(); row += size.columns) {
    text += fmt::format("{}[{}]", row == checked.attacks.begin() ? R"(,"attacks":[)" : ",",
                        fmt::join(row, row + size.columns, ","));
  }
  return text + fmt::format(R"({},"version":"{}"}})", checked.attacks.empty() ? "" : "]", config::version);
}

}  // namespace queens::cli
