#include "host/cli/check_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "queens/notation.hpp"

namespace queens::cli {
namespace {

constexpr size_t most_named = 32;
constexpr int longest_drawn_side = 52;

size_t count_of(Piece piece, const Placement& pieces) { return std::ranges::count(pieces, piece, &PlacedPiece::piece); }

// The first few of `count` items, after a colon.
std::string named(const auto& items, std::uint64_t count, const auto& name) {
  std::string text = count > 0 ? ":" : "";
  for (size_t at = 0; at < std::min(items.size(), most_named); ++at) text += ' ' + name(items[at]);
  return count > most_named ? text + " ..." : text;
}

}  // namespace

std::string check_text(const CheckedPosition& checked, bool colour) {
  const auto& [size, pieces, notation, line] = checked.position;
  const CheckResult& result = checked.result;
  const auto square = [&](Square at) { return square_name(at, checked.position.size); };
  const auto yes_or_no = [](bool answer) { return answer ? "yes" : "no"; };

  std::vector<std::string> census;
  for (const Piece kind : pieces_by_rank()) {
    if (const size_t count = count_of(kind, pieces); count > 0) census.push_back(counted(count, name_of(kind)));
  }
  if (census.empty()) census.emplace_back("no pieces");
  std::string text = fmt::format(
      "Read {} on {} ({}, line {}){}\n", fmt::join(census, ", "), size_name(size), notation, line,
      named(pieces, pieces.size(), [&](PlacedPiece at) { return static_cast<char>(at.piece) + square(at.square); }));
  if (std::max(size.rows, size.columns) <= longest_drawn_side)
    text += board_text({size, pieces, result.safe_squares, "", checked.where}, colour);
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

std::string captions_text(const std::vector<int>& lines) {
  std::vector<std::pair<int, int>> runs;
  for (const int line : lines) {
    if (runs.empty() || runs.back().second != line - 1) runs.emplace_back(line, line);
    runs.back().second = line;
  }
  const auto name = [](std::pair<int, int> run) {
    return run.first == run.second ? std::to_string(run.first) : fmt::format("{}-{}", run.first, run.second);
  };
  if (lines.empty()) return "";
  return fmt::format("Lines passed over as captions{}\n", named(runs, runs.size(), name));
}

}  // namespace queens::cli
