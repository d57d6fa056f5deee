#include "host/engines/lines/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engines/lines/workers.hpp"
#include "host/model/where.hpp"
#include "kernels/lines.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::lines {
namespace {

constexpr int most_queens = max_lines_side;  // one on each row covers any board

// How much room a problem leaves, in twentieths: one whole for each half of a queen beyond half of the side, and more
// for the safe squares allowed. The work grows about sixteen-fold with each whole.
int looseness(const Problem& problem, int bound) {
  const Size size = problem.size;
  const int side = std::min((size.rows + size.columns) / 2, 2 * std::min(size.rows, size.columns) - 2);
  int root = 24;
  while (root * root < 24 * 24 * (std::min(bound, size.rows * size.columns) + 1)) ++root;
  const int placed = static_cast<int>(problem.where.place.size());
  return 20 * (2 * problem.queens - side) + root - 24 - 8 * (placed + (problem.total || problem.independent ? 1 : 0));
}

// The base-2 logarithm of the seconds, in twentieths, as bench/fit-costs.py fits it. In whole numbers, so that shards
// on different machines reach the same recipe.
int log_seconds(const Problem& problem, int room) {
  const auto twentieths = [](int value) {
    const int whole = highest_index(static_cast<u32>(value));
    return 20 * whole + (20 * value >> whole) - 20;
  };
  const int sides = problem.size.rows + problem.size.columns;
  const int fitted = (13 * sides - 6 * std::max(0, sides - 48)) / 2 - 274 + 4 * (room - 20);
  // No search takes much longer than to visit every placement, at ten million a second.
  const int placed = static_cast<int>(problem.where.place.size());
  const int squares = wide_allowed_squares(problem.size, problem.where).count() - placed;
  int every_placement = -465;
  for (int queen = 0; queen < std::min(problem.queens - placed, squares); ++queen) {
    every_placement += twentieths(squares - queen) - twentieths(queen + 1);
  }
  return std::min(fitted, every_placement);
}

// The room at the best score is small, however loose the bound that a search for it starts from.
int log_seconds(const Problem& problem, const Goal& goal) {
  const int room = looseness(problem, goal.bound);
  return log_seconds(problem,
                     goal.kind == Goal::Kind::best ? std::min(room, std::max(looseness(problem, 0), 40)) : room);
}

double seconds_of(int log) { return std::exp2(log / 20.0); }

class LinesSearch final : public Search {
 public:
  LinesSearch(const Problem& problem, const Goal& goal, const Division& division, const Proving& proving)
      : task_(problem, goal, division), proving_(proving) {
    if (proving.certificate == nullptr) return;
    series_ = proving.certificate->series(problem.queens, proving.series, division);
    make_proof_writer()->write_gaps_between_units();
  }

  Outline outline() const override {
    const Problem& problem = task_.problem;
    // The leaves are finished on the host, and in a loose problem they are much of the work.
    const double gpu_speedup = proving_.certificate != nullptr ? 0 : looseness(problem, 0) > 60 ? 3 : 60;
    const double seconds = seconds_of(log_seconds(problem, task_.goal));
    // Each chunk ends with dozens of steps that cannot fill a card, so a short search is best done as one.
    const bool is_short = seconds < gpu_speedup;
    return {
        .label = fmt::format("{}, {} queen{}", size_name(problem.size), problem.queens, problem.queens == 1 ? "" : "s"),
        .goal = task_.goal,
        .units = task_.units.count(),
        .cpu_seconds = seconds,
        .gpu_speedup = gpu_speedup,
        .workers_per_gpu = is_short ? 1 : 2,
        .cpu_chunk_seconds = 0.05,  // lanes stand idle at the end of each
        .check_slack = 4};
  }

  u32 parts(u64 /*unit*/) const override { return task_.units.parts(); }
  u64 cost(u64 /*unit*/) const override { return 1; }

  std::unique_ptr<Worker> cpu_worker() override {
    std::unique_ptr<ProofWriter> proof = make_proof_writer();
    std::unique_ptr<Frontier> frontier = make_cpu_frontier(task_.board, proof.get());
    return make_worker(task_, std::move(frontier), std::move(proof), proving_.only_unproved);
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& device) override {
    return make_worker(task_, make_gpu_frontier(task_.board, device));
  }
  std::unique_ptr<Search> trial() const override {
    // Wide boards have a kernel of their own.
    const Problem small = task_.board.is_narrow() ? Problem{{6, 6}, 3} : Problem{{2, 64}, 2};
    return std::make_unique<LinesSearch>(small, Goal{}, Division{4, 4}, Proving{});
  }
  std::unique_ptr<Worker> audit_worker() override { return make_audit_worker(task_); }

 private:
  std::unique_ptr<ProofWriter> make_proof_writer() const {
    if (proving_.certificate == nullptr) return nullptr;
    return std::make_unique<ProofWriter>(task_, *proving_.certificate, series_, proving_.most_bytes);
  }

  Task task_;
  Proving proving_;
  Series series_;
};

}  // namespace

std::optional<std::string> why_not(const Problem& problem) {
  if (std::max(problem.size.rows, problem.size.columns) > max_lines_side)
    return fmt::format("it takes boards with sides up to {}", max_lines_side);
  if (problem.queens < 0 || problem.queens > most_queens) return fmt::format("it takes up to {} queens", most_queens);
  if (std::ranges::any_of(problem.where.place, [](PlacedPiece placed) { return placed.piece != Piece::queen; })) {
    return "it takes only queens";
  }
  if (std::ssize(problem.where.place) > problem.queens) return "more queens are placed than there are";
  return {};
}

double guess_seconds(const Problem& problem, int bound) {
  return seconds_of(log_seconds(problem, looseness(problem, bound)));
}

Division divide(const Problem& problem, const Goal& goal, const Tuning& tuning) {
  // With no queen to spare, a placement is rare and its part is short.
  const bool cut_finer = goal.kind == Goal::Kind::first && looseness(problem, goal.bound) > 20;
  const int per_second = cut_finer ? tuning.witness_parts_per_second : tuning.parts_per_second;
  return {tuning.unit_depth, std::clamp(log_seconds(problem, goal) / 20 + per_second, 8, 32)};
}

std::unique_ptr<Search> make_search(const Problem& problem, const Goal& goal, const Division& division,
                                    const Proving& proving) {
  if (const auto reason = why_not(problem)) throw InputError("the lines method does not apply: " + *reason);
  return std::make_unique<LinesSearch>(problem, goal, division, proving);
}

}  // namespace queens::lines
