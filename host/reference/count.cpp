#include "host/reference/count.hpp"

#include <algorithm>
#include <cstdlib>

#include "host/model/where.hpp"
#include "host/search/part_worker.hpp"

namespace queens::reference {
namespace {

// Goes down the rows. Each takes a queen in some column, or the extra choice `columns`, which leaves it empty.
struct Enumeration {
  const Puzzle& puzzle;
  std::function<void(const Placement&)> visit;
  std::vector<int> first_choices;    // the top rows take these alone
  const Control* control = nullptr;  // may stop the search
  Placement queens;

  bool fits(Square square) const {
    return puzzle.allowed.contains(square) && std::ranges::none_of(queens, [&](const PlacedPiece& queen) {
             return queens_attack(queen.square, square, puzzle.size, puzzle.torus);
           });
  }

  void fill(int row) {
    const int missing = puzzle.queens - static_cast<int>(queens.size());
    if (missing < 0 || missing > puzzle.size.rows - row || (control != nullptr && control->cancelled())) return;
    if (row == puzzle.size.rows) return visit(queens);
    const int empty = puzzle.size.columns;
    for (int choice = 0; choice <= empty; ++choice) {
      if (row < std::ssize(first_choices) && choice != first_choices[row]) continue;
      if (std::ranges::any_of(puzzle.placed, [&](Square s) { return s.row == row && s.column != choice; })) continue;
      if (choice == empty) {
        fill(row + 1);
      } else if (missing > 0 && fits({row, choice})) {
        queens.push_back({{row, choice}});
        fill(row + 1);
        queens.pop_back();
      }
    }
  }
};

// A unit is the choices in the first few rows, and a part those in as many more.
class CountSearch final : public Search {
 public:
  CountSearch(const Puzzle& puzzle, bool unique)
      : puzzle_(puzzle), unique_(unique), rows_(std::min({puzzle.size.rows / 2, 1 + puzzle.queens / 10, 3})) {
    for (int row = 0; row < rows_; ++row) choices_ *= puzzle.size.columns + 1;
  }

  Outline outline() const override { return {.label = puzzle_.label(), .units = choices_}; }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return choices_; }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }
  std::unique_ptr<Worker> cpu_worker() override {
    return std::make_unique<PartWorker>([this](Part part, const Control& control) { return count(part, control); });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }
  std::unique_ptr<Worker> audit_worker() override { return cpu_worker(); }

 private:
  Tally count(Part part, const Control& control) const {
    Tally tally;
    const auto visit = [&](const Placement& solution) {
      Bucket& bucket = tally.by_score[0];
      bucket.weight += 1;
      if (unique_) bucket.stabilised += stabiliser_size(solution, puzzle_.group, puzzle_.size);
    };
    std::vector<int> choices;
    const int radix = puzzle_.size.columns + 1;
    for (std::uint64_t digits : {part.unit, std::uint64_t{part.index}}) {
      for (int row = 0; row < rows_; ++row, digits /= radix) choices.push_back(static_cast<int>(digits % radix));
    }
    Enumeration{puzzle_, visit, choices, &control}.fill(0);
    return tally;
  }

  Puzzle puzzle_;
  bool unique_;
  int rows_;
  std::uint32_t choices_ = 1;
};

}  // namespace

bool queens_attack(Square a, Square b, Size size, bool torus) {
  const int rows = std::abs(a.row - b.row);
  const int columns = std::abs(a.column - b.column);
  return rows == 0 || columns == 0 || rows == columns || (torus && rows + columns == size.rows);
}

void for_each_solution(const Puzzle& puzzle, const std::function<void(const Placement&)>& visit) {
  Enumeration{puzzle, visit}.fill(0);
}

std::unique_ptr<Search> make_count_search(const Puzzle& puzzle, bool unique) {
  return std::make_unique<CountSearch>(puzzle, unique);
}

}  // namespace queens::reference
