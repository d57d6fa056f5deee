#include "host/engines/squares/cover_search.hpp"

#include <algorithm>
#include <random>

#include "common/squares/moves.hpp"

namespace queens::squares {
namespace {

class CoverSearch {
 public:
  explicit CoverSearch(const Tables& tables) : cells_(tables.rules.area) {
    NodeWords words = tables.start;
    const Rules& rules = tables.rules;
    const Node start(rules, words.data());
    wanted_ = pieces_left(rules, start);
    for_each_bit(start.open, 0, rules.words, [&](int square) { open_.push_back(square); });
    for_each_bit(start.alive, 0, rules.words, [&](int from) {
      allowed_.push_back(from);
      for_each_bit(&tables.covers[size_t{1} * from * rules.words], 0, rules.words, [&](int square) {
        if (!has_bit(start.open, square)) return;
        cells_[from].covers.push_back(square);
        cells_[square].coverers.push_back(from);
        ++cells_[from].worth;
      });
      if (rules.conflicts == nullptr) return;
      for_each_bit(&tables.conflicts[size_t{1} * from * rules.words], 0, rules.words, [&](int square) {
        if (square != from) cells_[from].clashes.push_back(square);
      });
    });
  }

  // The squares of the pieces that are not placed beforehand.
  std::optional<std::vector<int>> run(double seconds, const Poll& poll) {
    if (wanted_ == 0 || allowed_.empty()) return {};
    const auto reach = static_cast<double>(cells_[allowed_[allowed_.size() / 2]].covers.size());
    const auto moves = static_cast<u64>(seconds / (2e-7 + 2e-8 * reach));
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
      if (std::ssize(pieces_) < wanted_ && !cells_[square].taken && cells_[square].clashing == 0) put(square);
    }
    return open_.empty() && std::ssize(pieces_) == wanted_ ? std::optional(pieces_) : std::nullopt;
  }

 private:
  struct Cell {
    std::vector<int> covers;
    std::vector<int> coverers;
    std::vector<int> clashes;
    std::int64_t weight = 1;
    std::int64_t worth = 0;  // the weight that changing it would cover, or less than 0 for what it would leave open
    u64 changed = 0;         // when
    int covered = 0;         // times
    int coverer_sum = 0;     // of the squares of the pieces that cover it
    int clashing = 0;        // pieces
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
      if (cells_[square].clashing == 0 && (best < 0 || merit(square) > merit(best))) best = square;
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
    for (const int square : piece.clashes) cells_[square].clashing += by;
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

std::optional<Placement> find_cover(const Tables& tables, double seconds, const Poll& poll) {
  if (tables.start.empty() || tables.rules.kinds != 1 || tables.rules.most || tables.rules.connected) return {};
  const auto found = CoverSearch(tables).run(seconds, poll);
  if (!found) return {};
  Placement placement = tables.problem.where.place;
  for (const int square : *found) placement.push_back(tables.piece_of(square));
  std::ranges::sort(placement);
  return placement;
}

}  // namespace queens::squares
