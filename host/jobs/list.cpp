// A plain walk down the rows keeps the order. Where there are spare rows or columns it seldom meets a dead end, and
// lists everything itself. On a full board nearly all its nodes would be dead ends, so it stops short of the last rows
// and hands those to the SIMD finisher on other threads.
#include "queens/list.hpp"

#include <algorithm>
#include <chrono>
#include <future>

#include "host/engines/backtrack/prefixes.hpp"
#include "host/engines/cliques/cliques.hpp"
#include "host/jobs/list_tails.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"
#include "host/search/callbacks.hpp"
#include "queens/devices.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

class Lister {
 public:
  Lister(const ListProblem& problem, const SolutionVisitor& visit, const RunOptions& options)
      : puzzle_(problem.size, problem.queens, problem.torus, problem.where),
        problem_(problem),
        visit_(visit),
        options_(options),
        squares_(puzzle_.usable()) {
    for (const Square queen : puzzle_.placed) placed_rows_ |= u32{1} << queen.row;
    columns_.fill(empty_row);
    const int side = puzzle_.size.rows;
    if (!puzzle_.is_full() || side < 3) return;
    head_rows_ = std::max(1, side - backtrack::deepest_path);
    // Past this many, the one thread that visits the solutions is the limit.
    constexpr int most_threads = 32;
    const int threads = std::min(options.threads > 0 ? options.threads : find_host().cores, most_threads);
    launch_ = threads == 1 ? std::launch::deferred : std::launch::async;
    tasks_ = std::vector<Task>(threads == 1 ? 1 : threads + 1);
  }

  u64 run() {
    if (puzzle_.hopeless || problem_.limit == 0 || !walk(0, {}, puzzle_.queens, squares_)) return visited_;
    for (std::size_t i = 0; i < tasks_.size() && start_task(); ++i) {
    }
    return visited_;
  }

 private:
  using Duration = std::chrono::duration<double, std::milli>;

  struct Task {
    TailLister lister;
    std::future<Duration> done;  // declared last, so that it is waited for first
  };

  // Like all below, returns false once the list has ended.
  bool walk(int row, const Attacks& attacks, int missing, const SquareSet& squares) {
    if (++steps_ % 65536 == 0) poll();
    if (missing == 0) return (problem_.unique && !is_first_of_class(columns_, puzzle_)) || emit(columns_);
    if (row <= head_rows_ && is_dead_end(row, attacks, squares)) return true;
    if (row == head_rows_) return add_head(attacks, squares);
    const bool is_placed = (placed_rows_ >> row & 1) != 0;
    const bool may_add = is_placed || missing > count_bits(placed_rows_ >> row);
    for (u32 untried = may_add ? squares.rows[row] & ~attacks.in_row(row) : 0; untried != 0; untried &= untried - 1) {
      const Square queen{row, lowest_index(untried)};
      columns_[row] = static_cast<u8>(queen.column);
      const Attacks more = attacks | puzzle_.attacks_of(queen);
      if (problem_.unique && missing == puzzle_.queens) {
        const SquareSet later = never_before(queen);
        if (later.contains(queen) && !walk(row + 1, more, missing - 1, later)) return false;
      } else if (!walk(row + 1, more, missing - 1, squares)) {
        return false;
      }
    }
    columns_[row] = empty_row;
    return is_placed || missing == puzzle_.size.rows - row || walk(row + 1, attacks, missing, squares);
  }

  // On a full board, where every row and column needs a queen.
  bool is_dead_end(int row, const Attacks& attacks, const SquareSet& squares) const {
    u32 columns = attacks.columns;
    for (; row < puzzle_.size.rows; ++row) {
      const u32 safe = squares.rows[row] & ~attacks.in_row(row);
      if (safe == 0) return true;
      columns |= safe;
    }
    return columns != low_bits(puzzle_.size.columns);
  }

  // The first solution of a class has no queen with an image before its own first queen.
  SquareSet never_before(Square first) const {
    SquareSet squares = squares_;
    for (const Symmetry symmetry : members(puzzle_.group)) {
      for (Square square; square < first; square = next_square(square))
        squares.erase(image(square, symmetry, puzzle_.size));
    }
    return squares;
  }

  Square next_square(Square square) const {
    return square.column + 1 < puzzle_.size.columns ? Square{square.row, square.column + 1} : Square{square.row + 1, 0};
  }

  bool add_head(const Attacks& attacks, const SquareSet& squares) {
    Head head{columns_, attacks.columns, {.moves = backtrack::moves_of(puzzle_)}};
    for (int row = head_rows_; row < puzzle_.size.rows; ++row)
      head.tail.add(row, squares.rows[row] & ~attacks.in_row(row));
    std::vector<Head>& heads = tasks_[filling_].lister.heads;
    heads.push_back(head);
    return heads.size() < heads_per_task_ || start_task();
  }

  // Starts the task being filled, and frees the oldest to be filled next.
  bool start_task() {
    TailLister& lister = tasks_[filling_].lister;
    if (!lister.heads.empty()) {
      tasks_[filling_].done = std::async(launch_, [this, &lister] {
        const auto start = std::chrono::steady_clock::now();
        lister.list(puzzle_, problem_.unique);
        return Duration(std::chrono::steady_clock::now() - start);
      });
    }
    filling_ = (filling_ + 1) % tasks_.size();
    Task& oldest = tasks_[filling_];
    if (!oldest.done.valid()) return true;
    resize_tasks(oldest.done.get(), oldest.lister.heads.size());
    oldest.lister.heads.clear();
    poll();
    return std::ranges::all_of(oldest.lister.solutions, [this](const Columns& solution) { return emit(solution); });
  }

  // A task should be worth a thread, yet hold few solutions. Its size has no effect on the order.
  void resize_tasks(Duration took, std::size_t heads) {
    constexpr Duration aim(4);
    // Tails shrink as the board grows.
    const std::size_t most = std::size_t{32} << std::max(0, puzzle_.size.rows / 2 - 7);
    heads_per_task_ = took < aim ? std::min(2 * heads, most) : divide_up<std::size_t>(heads, took < 2 * aim ? 1 : 2);
  }

  bool emit(const Columns& solution) {
    std::array<int, max_side> columns;
    static_assert(static_cast<std::int8_t>(empty_row) == no_queen);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse)
    for (int row = 0; row < max_side; ++row) columns[row] = static_cast<std::int8_t>(solution[row]);
    ++visited_;
    return visit_({columns.data(), static_cast<std::size_t>(puzzle_.size.rows)}) && visited_ != problem_.limit;
  }

  void poll() const {
    if (options_.cancelled && options_.cancelled()) throw Stopped("the list was cancelled");
  }

  Puzzle puzzle_;
  const ListProblem& problem_;
  const SolutionVisitor& visit_;
  const RunOptions& options_;
  SquareSet squares_;  // open or placed
  u32 placed_rows_ = 0;
  Columns columns_;
  u64 steps_ = 0;
  u64 visited_ = 0;

  int head_rows_ = -1;  // for a full board
  std::size_t heads_per_task_ = 1;
  std::launch launch_ = std::launch::deferred;
  std::size_t filling_ = 0;
  std::vector<Task> tasks_;  // a ring
};

CountProblem checked_list(const ListProblem& problem, const RunOptions& options) {
  if (options.backend == Backend::gpu || !options.devices.empty()) throw InputError("a list is made on the CPU only");
  if (!options.journal.empty() || options.shard || options.time_limit) {
    throw InputError("a list takes no journal, shard or time limit");
  }
  return checked({.size = problem.size,
                  .queens = problem.queens,
                  .torus = problem.torus,
                  .where = problem.where,
                  .piece = problem.piece,
                  .symmetry = problem.symmetry});
}

bool goes_by_rows(const CountProblem& problem) { return is_plain(problem) && problem.symmetry == Rotation::none; }

bool is_ruled_out(const CountProblem& problem, const RunOptions& options) {
  const std::string theorem = theorem_against(problem);
  if (!theorem.empty()) send_note(options, "there is no solution, by " + theorem);
  return !theorem.empty();
}

}  // namespace

bool has_one_to_a_row(const ListProblem& problem) {
  return (row_of(problem.piece).slides & straight_steps) == straight_steps && problem.where.wall.empty();
}

std::uint64_t list(const ListProblem& problem, const SolutionVisitor& visit, const RunOptions& options) {
  const CountProblem posed = checked_list(problem, options);
  if (is_ruled_out(posed, options)) return 0;
  if (goes_by_rows(posed)) return Lister(problem, visit, options).run();
  if (!has_one_to_a_row(problem))
    throw InputError("a row may hold several of these pieces, so list their placements and not their columns");
  std::vector<int> columns;
  const auto as_columns = [&](const Placement& solution) {
    columns.assign(problem.size.rows, no_queen);
    for (const auto [square, piece] : solution) columns[square.row] = square.column;
    return visit(columns);
  };
  return list_placements(problem, as_columns, options);
}

std::uint64_t list_placements(const ListProblem& problem, const std::function<bool(const Placement&)>& visit,
                              const RunOptions& options) {
  const CountProblem posed = checked_list(problem, options);
  if (is_ruled_out(posed, options)) return 0;
  if (goes_by_rows(posed)) {
    Placement queens;
    const SolutionVisitor as_placement = [&](std::span<const int> columns) {
      queens.clear();
      for (int row = 0; row < std::ssize(columns); ++row) {
        if (columns[row] != no_queen) queens.push_back({{row, columns[row]}});
      }
      return visit(queens);
    };
    return Lister(problem, as_placement, options).run();
  }
  const SymmetryGroup group = symmetries_of(posed);
  std::uint64_t visited = 0;
  const auto if_wanted = [&](const Placement& solution) {
    if (problem.unique && canonical(solution, group, problem.size) != solution) return true;
    ++visited;
    return visit(solution) && visited != problem.limit;
  };
  const auto poll = [&] {
    if (options.cancelled && options.cancelled()) throw Stopped("the list was cancelled");
  };
  if (problem.limit != 0) cliques::list(posed, if_wanted, poll);
  return visited;
}

}  // namespace queens
