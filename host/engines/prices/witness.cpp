// A local search for a cover. Each move lifts the piece that is missed least and covers an open square as well as it
// can, and the squares that stay open grow heavier, until covering them pays for breaking up a good pattern.
#include <algorithm>
#include <random>

#include "common/squares/moves.hpp"
#include "host/engines/prices/prices.hpp"
#include "host/engines/squares/tables.hpp"

namespace queens::prices {
namespace {

constexpr double seconds_per_move = 4e-7;

class CoverSearch {
 public:
  explicit CoverSearch(const squares::Tables& tables) : cells_(tables.rules.area) {
    squares::NodeWords words = tables.start;
    const squares::Rules& rules = tables.rules;
    const squares::Node start(rules, words.data());
    const auto holds = [](const u64* set, int square) { return (set[square / 64] >> square % 64 & 1) != 0; };
    wanted_ = pieces_left(rules, start);
    squares::for_each_bit(start.open, 0, rules.words, [&](int square) { open_.push_back(square); });
    squares::for_each_bit(start.alive, 0, rules.words, [&](int from) {
      allowed_.push_back(from);
      squares::for_each_bit(&tables.covers[size_t{1} * from * rules.words], 0, rules.words, [&](int square) {
        if (tables.problem.independent && square != from) cells_[from].attacks.push_back(square);
        if (!holds(start.open, square)) return;
        cells_[from].covers.push_back(square);
        cells_[square].coverers.push_back(from);
        ++cells_[from].worth;
      });
    });
  }

  // The squares of the pieces that are not placed beforehand.
  std::optional<std::vector<int>> run(u64 moves, const Poll& poll) {
    if (wanted_ == 0) return {};
    for (now_ = 1; now_ <= moves && !open_.empty(); ++now_) {
      if (now_ % 4096 == 0) poll();
      if (std::ssize(pieces_) == wanted_) lift(best_of(pieces_));
      if (const int square = best_of(cells_[open_[random_() % open_.size()]].coverers); square >= 0) put(square);
      for (const int square : open_) {
        ++cells_[square].weight;
        for (const int from : cells_[square].coverers) ++cells_[from].worth;
      }
    }
    for (const int square : allowed_) {
      if (std::ssize(pieces_) < wanted_ && !cells_[square].taken && cells_[square].attackers == 0) put(square);
    }
    return open_.empty() && std::ssize(pieces_) == wanted_ ? std::optional(pieces_) : std::nullopt;
  }

 private:
  struct Cell {
    std::vector<int> covers;
    std::vector<int> coverers;
    std::vector<int> attacks;  // only where that is forbidden
    std::int64_t weight = 1;
    std::int64_t worth = 0;  // the weight that changing it would cover, or less than 0 for what it would leave open
    u64 changed = 0;         // when
    int covered = 0;         // times
    int coverer_sum = 0;     // of the squares of the pieces that cover it
    int attackers = 0;
    bool taken = false;
  };

  // The one that is best to change, and of those the longest unchanged. One just changed comes last.
  int best_of(const std::vector<int>& squares) const {
    const auto merit = [&](int square) {
      const Cell& cell = cells_[square];
      return std::tuple(cell.changed + 1 < now_, cell.worth, ~cell.changed);
    };
    int best = -1;
    for (const int square : squares) {
      if (cells_[square].attackers == 0 && (best < 0 || merit(square) > merit(best))) best = square;
    }
    return best;
  }

  void put(int square) {
    pieces_.push_back(square);
    change(square, 1);
  }

  void lift(int square) {
    std::erase(pieces_, square);
    change(square, -1);
  }

  void change(int from, int by) {
    Cell& piece = cells_[from];
    const std::int64_t worth = -piece.worth;
    for (const int square : piece.attacks) cells_[square].attackers += by;
    for (const int square : piece.covers) {
      Cell& cell = cells_[square];
      const int others = cell.covered - (piece.taken ? 1 : 0);
      if (others == 1) cells_[cell.coverer_sum - (piece.taken ? from : 0)].worth += by * cell.weight;
      cell.covered += by;
      cell.coverer_sum += by * from;
      if (others > 0) continue;
      for (const int coverer : cell.coverers) cells_[coverer].worth -= by * cell.weight;
      if (piece.taken) {
        open_.push_back(square);
      } else {
        std::erase(open_, square);
      }
    }
    piece.worth = worth;
    piece.taken = !piece.taken;
    piece.changed = now_;
  }

  std::vector<Cell> cells_;
  std::vector<int> allowed_;
  std::vector<int> open_;
  std::vector<int> pieces_;
  int wanted_ = 0;
  u64 now_ = 0;
  std::minstd_rand random_{1};
};

}  // namespace

std::optional<Placement> find_witness(const DominateProblem& problem, double search_seconds, const Tuning& tuning,
                                      const Poll& poll) {
  const squares::Tables tables(problem);
  if (tables.start.empty()) return {};
  const double seconds = std::min(tuning.witness_share * search_seconds, tuning.most_witness_seconds);
  const auto found = CoverSearch(tables).run(static_cast<u64>(seconds / seconds_per_move), poll);
  if (!found) return {};
  Placement placement = problem.where.place;
  for (const int square : *found) placement.push_back(tables.piece_of(square));
  std::ranges::sort(placement);
  return placement;
}

}  // namespace queens::prices
