#include "host/engines/torus/torus.hpp"

#include <algorithm>
#include <cmath>

#include "host/engines/backtrack/finisher.hpp"
#include "host/engines/torus/symmetries.hpp"
#include "host/model/assert.hpp"
#include "host/reference/torus_audit.hpp"
#include "host/search/part_worker.hpp"
#include "queens/count.hpp"

namespace queens::torus {
namespace {

// Finds each solution with the backtracker's finisher, and weighs it.
class Weigher {
 public:
  Weigher(const Symmetries& symmetries, int side) : symmetries_(symmetries), side_(side) {}

  // Of the solutions that hold the queens.
  Count weight(int pairing, const std::vector<Square>& queens, const Control& control) {
    pairing_ = pairing;
    control_ = &control;
    Board board{SquareSet::whole({side_, side_}), low_bits(side_)};
    for (const Square queen : queens) {
      if (!put(queen, board)) return 0;
    }
    return complete(board);
  }

 private:
  struct Board {
    SquareSet open;
    u32 empty_rows = 0;
    Solution columns{};
  };

  bool put(Square queen, Board& board) const {
    if (!board.open.contains(queen)) return false;
    symmetries_.close(pairing_, queen, board.open);
    board.empty_rows &= ~(u32{1} << queen.row);
    board.columns[queen.row] = static_cast<u8>(queen.column);
    return true;
  }

  // Solutions are rare, and nodes are quicker without their paths. So a deep search reports only the last few queens of
  // each, and the much smaller search around those finds the rest.
  Count complete(Board board) {
    using backtrack::deepest_path;
    using backtrack::path_bits;
    backtrack::Layout layout{.moves = {static_cast<u32>(side_)}};
    for (u32 rows = board.empty_rows; rows != 0; rows &= rows - 1) {
      if (board.open.rows[lowest_index(rows)] == 0) return 0;
      layout.add(lowest_index(rows), board.open.rows[lowest_index(rows)]);
    }
    if (layout.depth == 1) board.columns[layout.rows[0]] = static_cast<u8>(lowest_index(layout.allowed[0]));
    if (layout.depth <= 1) return symmetries_.weight_of(board.columns, pairing_);

    const int levels = std::min(deepest_path - 1, layout.depth - (layout.depth > deepest_path ? deepest_path : 1));
    std::vector<backtrack::Path> paths;
    finisher_.collect(layout, levels, paths, control_);
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    Count total = 0;
    for (backtrack::Path path : paths) {
      Board fuller = board;
      bool fits = !control_->cancelled();
      for (int level = layout.depth - 2; fits && level >= layout.depth - 1 - levels; --level, path >>= path_bits)
        fits = put({layout.rows[level], static_cast<int>(path & low_bits(path_bits))}, fuller);
      if (fits) total += complete(fuller);
    }
    return total;
  }

  const Symmetries& symmetries_;
  int side_;
  int pairing_ = 0;
  const Control* control_ = nullptr;
  backtrack::Finisher finisher_;
};

class TorusSearch final : public Search {
 public:
  TorusSearch(int side, const Division& division)
      : side_(side), division_(division), symmetries_(side), starts_(symmetries_.starts()) {}

  Outline outline() const override {
    return {.label = search_label({.size = {side_, side_}, .torus = true}),
            .units = starts_.size(),
            .cpu_seconds = guess_seconds(side_)};
  }
  std::uint32_t parts(std::uint64_t unit) const override {
    std::uint32_t count = 1;
    for (int row = 0; row < part_rows(unit); ++row) count *= side_;
    return count;
  }

  // Shards follow from this, so it is as fixed as the units. A queen on the origin leaves three more rows to fill, and
  // each pairing that is ruled out thins every row.
  std::uint64_t cost(std::uint64_t unit) const override {
    const auto [pairing, cross] = starts_[unit];
    const u64 usual = symmetries_.pairings()[pairing].closed.count() < 5 * side_ ? 256 : 1;
    return cross == Cross() ? usual * side_ * side_ * side_ / 8 : usual;
  }

  std::unique_ptr<Worker> cpu_worker() override {
    return std::make_unique<PartWorker>(
        [this, weigher = std::make_shared<Weigher>(symmetries_, side_)](Part part, const Control& control) {
          return Tally::of(weigher->weight(starts_[part.unit].pairing, queens_of(part), control));
        });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }

  std::unique_ptr<Worker> audit_worker() override {
    return std::make_unique<PartWorker>(
        [this, audit = reference::TorusAudit(side_)](Part part, const Control& control) {
          std::vector<Square> pairs;
          for (int pairing = 0; pairing <= starts_[part.unit].pairing; ++pairing)
            pairs.push_back(symmetries_.pairings()[pairing].queen);
          return Tally::of(audit.weighted_completions(queens_of(part), pairs, control));
        });
  }

 private:
  int part_rows(std::uint64_t unit) const { return division_.part_rows + (starts_[unit].cross == Cross() ? 2 : 0); }

  std::vector<Square> queens_of(Part part) const {
    const auto [pairing, cross] = starts_[part.unit];
    const Square paired = symmetries_.pairings()[pairing].queen;
    std::vector<Square> queens{paired, symmetries_.negative(paired)};
    std::ranges::unique_copy(cross, std::back_inserter(queens));
    for (int row = 0, digits = part_rows(part.unit); digits > 0; ++row) {
      if (std::ranges::count(queens, row, &Square::row) > 0) continue;
      QUEENS_ASSERT(row < side_);
      queens.push_back({row, static_cast<int>(part.index % side_)});
      part.index /= side_;
      --digits;
    }
    return queens;
  }

  int side_;
  Division division_;
  Symmetries symmetries_;
  std::vector<Start> starts_;
};

}  // namespace

double guess_seconds(int side) { return 2 * std::pow(5.0, side - 23); }

Division divide(int side, const Tuning& tuning) { return {side >= tuning.least_side_with_parts ? 1 : 0}; }

std::unique_ptr<Search> make_search(int side, const Division& division) {
  return std::make_unique<TorusSearch>(side, division);
}

}  // namespace queens::torus
