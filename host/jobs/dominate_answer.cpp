#include "host/jobs/dominate_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/model/dominate_problem.hpp"
#include "host/model/where.hpp"
#include "host/reference/dominate.hpp"
#include "host/reference/position.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

// A finisher is one of the lesser pieces of chess. It must stand on an allowed square, and keep the rules.
std::vector<PlacedPiece> finishers_of(const DominateProblem& problem, const DominateBoard& board) {
  const Size size = problem.size;
  std::vector<PlacedPiece> finishers;
  // Under `total` a piece on a safe square is not attacked, so its square stays safe.
  const int most_covered = std::max(9, 2 * std::max(size.rows, size.columns));
  if (problem.attack.total || board.safe_squares.empty() || std::ssize(board.safe_squares) > most_covered)
    return finishers;
  const WideSquareSet allowed = wide_allowed_squares(size, problem.where);
  Placement extended = board.placement;
  extended.emplace_back();
  for (const Piece piece : {Piece::bishop, Piece::king, Piece::knight, Piece::rook}) {
    for (const Square square : board.safe_squares) {
      extended.back() = {square, piece};
      if (!allowed.contains(square) || !reference::safe_squares(size, extended, problem.attack, problem.where).empty())
        continue;
      if (problem.independent && !reference::attacking_pairs(size, extended, problem.attack, problem.where).empty())
        continue;
      if (problem.connected && !reference::is_connected(size, extended, problem.attack, problem.where)) continue;
      finishers.push_back(extended.back());
    }
  }
  return finishers;
}

DominateBoard judged(const DominateProblem& problem, const Placement& placement, int score, int orbit) {
  if (reference::score_if_legal(problem, placement) != score) {
    throw Mismatch(fmt::format("{}: the search says that {} is legal and leaves {} safe, but the reference disagrees",
                               search_label(problem), fen(problem.size, placement), score_or_safe(problem, score)));
  }
  DominateBoard board{placement, reference::safe_squares(problem.size, placement, problem.attack, problem.where),
                      orbit};
  board.finishers = finishers_of(problem, board);
  if (problem.attacks)
    board.attacks = reference::lines_crossing(problem.size, placement, problem.attack, problem.where);
  return board;
}

DominateCounts counts_of(const DominateProblem& problem, const Bucket& bucket, Count denominator, SymmetryGroup group,
                         std::size_t kept) {
  const DominateCounts counts{bucket.weight / denominator, bucket.stabilised / denominator / group.order()};
  bool sound = counts.placements * denominator == bucket.weight &&
               counts.classes * denominator * group.order() == bucket.stabilised &&
               bucket.boards.size() == std::min<Count>(counts.classes, kept);
  if (sound && bucket.boards.size() == counts.classes) {
    Count placements = 0;
    for (const Placement& board : bucket.boards)
      placements += group.order() / stabiliser_size(board, group, problem.size);
    sound = placements == counts.placements;
  }
  if (!sound) {
    throw Mismatch(
        fmt::format("{}: weights of {} and {}, over {}, do not agree with each other or with the {} boards found",
                    search_label(problem), to_string(bucket.weight), to_string(bucket.stabilised),
                    to_string(denominator), bucket.boards.size()));
  }
  return counts;
}

}  // namespace

void fill_answer(const DominateProblem& problem, const Tally& tally, Count denominator, std::size_t kept,
                 const Poll& poll, DominateResult& result) {
  const SymmetryGroup group = symmetries_of(problem);
  if (!tally.by_score.empty()) result.safe = score_or_safe(problem, tally.by_score.begin()->first);
  DominateCounts total;
  bool skips_boards = false;
  for (const auto& [score, bucket] : tally.by_score) {
    if (!problem.first) {
      const DominateCounts counts = counts_of(problem, bucket, denominator, group, kept);
      total.placements = checked_sum(total.placements, counts.placements);
      total.classes += counts.classes;
      skips_boards = bucket.boards.size() < counts.classes;
      if (problem.max_safe) result.by_safe[score] = counts;
    }
    for (size_t index = 0; !result.boards_kept && index < bucket.boards.size() && result.boards.size() < problem.show;
         ++index) {
      if (index % 256 == 255) poll();
      std::set<Placement> images;
      for (const Symmetry symmetry : members(group)) images.insert(image(bucket.boards[index], symmetry, problem.size));
      for (const Placement& placement : images) {
        result.boards.push_back(judged(problem, placement, score, static_cast<int>(images.size())));
        if (!problem.every_placement || result.boards.size() == problem.show) break;
      }
    }
    // The boards of a worse score must not follow a gap.
    if (skips_boards && result.boards.size() < problem.show) result.boards_kept = kept;
  }
  if (problem.first) return;
  result.counts = total;
  result.boards_truncated = result.boards.size() < (problem.every_placement ? total.placements : total.classes);
}

std::size_t boards_that_fit(const DominateProblem& problem, std::uint64_t memory) {
  const std::size_t area = area_of(problem.size);
  const std::size_t placement = sizeof(Placement) + 16 + problem.pieces.size() * sizeof(PlacedPiece);
  const std::size_t safe = problem.most ? area : std::min<std::size_t>(area, problem.max_safe.value_or(area / 4));
  const std::size_t reported =
      sizeof(DominateBoard) + placement + safe * sizeof(Square) + (problem.attacks ? 8 * area : 0);
  // A tally is copied on its way, and a growing list of boards is there twice for a moment.
  return memory / (4 * placement + (problem.every_placement ? symmetry_count : 1) * (reported + sizeof(DominateBoard)));
}

}  // namespace queens
