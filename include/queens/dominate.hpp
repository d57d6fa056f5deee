// Fewest safe squares: where pieces should stand to leave as few squares as possible empty and unattacked.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "queens/board.hpp"
#include "queens/count_type.hpp"
#include "queens/run.hpp"

namespace queens {

enum class DominateMethod { automatic, lines, squares, reference, prices };

// The colours of the squares under a set's two bishops.
enum class Bishops { any, opposite, same };

std::string_view name_of(DominateMethod method);
std::string_view name_of(Bishops bishops);
// Each throws InputError for an unknown name.
DominateMethod dominate_method_named(std::string_view name);
Bishops bishops_named(std::string_view name);

inline constexpr std::size_t show_all = std::numeric_limits<std::size_t>::max();

struct DominateProblem {
  Size size;
  // In any order, those of `where.place` included. If empty, the question is how few of `piece` are enough.
  std::vector<Piece> pieces;
  Piece piece = Piece::queen;
  std::optional<int> max_safe;  // every placement that leaves at most this many, not only the best
  bool first = false;           // prove the optimum and give one witness, without counting

  AttackRules attack;
  bool independent = false;  // no piece attacks another
  bool quadrants = false;    // exactly four queens, one in each quarter of an even board
  bool most = false;         // the best placement leaves the most safe squares
  Bishops bishops = Bishops::any;
  Where where;

  DominateMethod method = DominateMethod::automatic;
  std::size_t show = 3;          // how many boards to report
  bool every_placement = false;  // report each image, not one board for a class
  bool attacks = false;          // fill in DominateBoard::attacks

  bool connected = false;  // the pieces form one group under attack

  friend bool operator==(const DominateProblem&, const DominateProblem&) = default;
};

// For people: `8x8, 4 queens`.
std::string search_label(const DominateProblem& problem);

struct DominateBoard {
  Placement placement;
  std::vector<Square> safe_squares;
  int orbit = 1;                          // the placements in its class
  std::vector<PlacedPiece> finishers;     // each, added alone, leaves no safe square; none is a queen
  std::vector<std::vector<int>> attacks;  // by row and column, the piece lines that cross the square
};

struct DominateCounts {
  Count placements = 0;
  Count classes = 0;  // under the rotations and reflections that keep the problem
  friend bool operator==(const DominateCounts&, const DominateCounts&) = default;
};

struct DominateResult {
  DominateProblem problem;
  // False for a shard, or a sweep's cell that ran out of time. Then only `pieces`, `safe_so_far`, `method` and `report`
  // are set.
  bool complete = false;
  std::vector<Piece> pieces;          // strongest first; empty if no number of them is enough
  std::optional<int> safe;            // the proved best; absent if no placement qualifies
  std::optional<int> number_at_most;  // for a shard that asks how few are enough: so many are
  std::optional<int> safe_so_far;     // the best that a known placement leaves
  // Absent with `first`. With `max_safe` they count all that qualify, and `by_safe` splits them.
  std::optional<DominateCounts> counts;
  std::map<int, DominateCounts> by_safe;
  std::vector<DominateBoard> boards;  // the best first, then in canonical order
  bool boards_truncated = false;
  // Set if `show` wants more boards than the run that began the journal kept: how many that was.
  std::optional<std::size_t> boards_kept;
  std::string method;
  RunReport report;
};

using OnDominateResult = std::function<void(const DominateResult&)>;

// Each throws InputError, Mismatch or Stopped as errors.hpp describes.
DominateResult dominate(const DominateProblem& problem, const RunOptions& options = {});

// As one job, in the order given.
void dominate(std::span<const DominateProblem> problems, const RunOptions& options, const OnDominateResult& on_result);

// As one job, cheapest first. Each cell needs its pieces. One that runs past `cell_time_limit`, in seconds, is reported
// as incomplete, and the sweep goes on.
void sweep(std::span<const DominateProblem> cells, std::optional<double> cell_time_limit, const RunOptions& options,
           const OnDominateResult& on_result);

// The time for them all, from samples.
Estimate estimate(std::span<const DominateProblem> problems, const RunOptions& options = {},
                  std::optional<double> cell_time_limit = {});

}  // namespace queens
