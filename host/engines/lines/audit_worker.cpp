// Recomputes a part with none of the engine's bounds, bit tricks or symmetry code: greedy packings for a bound, the
// reference for each score, and whole images for each weight. Hundreds of times slower, so audit a sample.
#include <algorithm>
#include <set>

#include "host/engines/lines/workers.hpp"
#include "host/model/where.hpp"
#include "host/reference/position.hpp"

namespace queens::lines {
namespace {

enum class Use { free, occupied, unknown };
using Uses = std::array<std::vector<Use>, 2>;  // of the rows, and of the columns

class Audit {
 public:
  Audit(const Task& task, const Control& control)
      : problem_(task.problem),
        goal_(task.goal),
        size_(problem_.size),
        allowed_(wide_allowed_squares(size_, problem_.where)),
        group_(symmetries_keeping(size_, problem_.where)),
        control_(control),
        uses_{std::vector(size_.rows, Use::unknown), std::vector(size_.columns, Use::unknown)} {
    for (int ring = 0; ring < max_lines_side; ++ring) {
      for (const int direction : {0, 1}) {
        const int opposite = static_cast<int>(uses_[direction].size()) - 1 - ring;
        if (ring <= opposite) order_.push_back({direction, ring});
        if (ring < opposite) order_.push_back({direction, opposite});
      }
    }
    for (const PlacedPiece placed : problem_.where.place) allowed_.erase(placed.square);
  }

  Tally run(const std::vector<Decision>& decisions) {
    tally_.bound = control_.bound();
    queens_ = problem_.where.place;
    for (const auto [line, occupied] : decisions)
      uses_[line.direction][line.index] = occupied ? Use::occupied : Use::free;
    choose_lines(0);
    return tally_;
  }

 private:
  int queens_left() const { return problem_.queens - static_cast<int>(queens_.size()); }
  size_t diagonal(Square square) const { return square.column - square.row + size_.rows - 1; }
  static size_t antidiagonal(Square square) { return 2 * max_lines_side + square.column + square.row; }

  // The squares that only a further queen's diagonal can reach, those far from the centre first.
  std::vector<Square> exposed() const {
    std::array<bool, size_t{4} * max_lines_side> covered{};
    for (const auto [square, piece] : queens_) covered[diagonal(square)] = covered[antidiagonal(square)] = true;
    std::vector<Square> squares;
    for (const Line row : order_) {
      if (row.direction != 0 || uses_[0][row.index] != Use::free) continue;
      for (int column = 0; column < size_.columns; ++column) {
        const Square square{row.index, column};
        if (uses_[1][column] == Use::free && !covered[diagonal(square)] && !covered[antidiagonal(square)]) {
          squares.push_back(square);
        }
      }
    }
    return squares;
  }

  // Takes exposed squares, at most `cap` on a diagonal, and asks how many of them the queens left could reach.
  template <class Reach>
  bool hopeless(Reach reach) const {
    const std::vector<Square> squares = exposed();
    for (int cap = 1; std::ssize(squares) > tally_.bound && cap <= 2 + tally_.bound / 4 && cap <= 8; ++cap) {
      std::array<int, size_t{4} * max_lines_side> load{};
      int taken = 0;
      for (const Square square : squares) {
        if (load[diagonal(square)] == cap || load[antidiagonal(square)] == cap) continue;
        ++load[diagonal(square)];
        ++load[antidiagonal(square)];
        ++taken;
      }
      const auto gain = [&](Square square) { return load[diagonal(square)] + load[antidiagonal(square)]; };
      if (taken - reach(cap, gain) > tally_.bound) return true;
    }
    return control_.cancelled();
  }

  void choose_lines(size_t at) {
    for (const std::vector<Use>& direction : uses_) {
      if (std::ranges::count(direction, Use::occupied) > problem_.queens) return;
    }
    if (hopeless([&](int cap, auto /*gain*/) { return 2 * cap * queens_left(); })) return;
    if (at == order_.size()) return search_lines();
    Use& use = uses_[order_[at].direction][order_[at].index];
    if (use != Use::unknown) return choose_lines(at + 1);
    for (const Use choice : {Use::free, Use::occupied}) {
      use = choice;
      choose_lines(at + 1);
    }
    use = Use::unknown;
  }

  // Whether each row and column holds one of the squares, in ring order.
  std::vector<bool> occupancy(const Placement& squares) const {
    std::vector<bool> occupied;
    occupied.reserve(order_.size());
    for (const Line line : order_) {
      occupied.push_back(std::ranges::any_of(squares, [&](PlacedPiece placed) {
        return (line.direction == 0 ? placed.square.row : placed.square.column) == line.index;
      }));
    }
    return occupied;
  }

  void search_lines() {
    crossings_.clear();
    for (int row = 0; row < size_.rows; ++row) {
      for (int column = 0; column < size_.columns; ++column) {
        if (uses_[0][row] == Use::occupied && uses_[1][column] == Use::occupied) crossings_.push_back({{row, column}});
      }
    }
    if (crossings_.empty() && problem_.queens > 0) return;
    occupancy_ = occupancy(crossings_);
    std::set<std::vector<bool>> images;
    for (const Symmetry symmetry : members(group_)) images.insert(occupancy(image(crossings_, symmetry, size_)));
    weight_ = images.size();
    if (occupancy_ == *images.begin()) place_queens(0);
  }

  // The most that the queens left can gain on the crossings from `from` on, with one in each row, or each column, that
  // still lacks one.
  template <class Gain>
  int most_gain(int direction, size_t from, Gain gain) const {
    constexpr int impossible = -100000;
    const auto line_of = [&](Square square) { return direction == 0 ? square.row : square.column; };
    std::array<int, max_lines_side> best;
    best.fill(impossible);
    for (size_t at = from; at < crossings_.size(); ++at) {
      const Square square = crossings_[at].square;
      best[line_of(square)] = std::max(best[line_of(square)], gain(square));
    }
    std::array<bool, max_lines_side> served{};
    for (const auto [square, piece] : queens_) served[line_of(square)] = true;
    int total = 0;
    int spare = queens_left();
    for (size_t line = 0; line < uses_[direction].size(); ++line) {
      if (uses_[direction][line] != Use::occupied || served[line]) continue;
      total += best[line];
      --spare;
    }
    return spare < 0 ? impossible : total + spare * std::ranges::max(best);
  }

  void place_queens(size_t from) {
    if (queens_left() == 0) return record();
    const auto reach = [&](int /*cap*/, auto gain) {
      return std::min(most_gain(0, from, gain), most_gain(1, from, gain));
    };
    if (reach(0, [](Square) { return 0; }) < 0 || hopeless(reach)) return;
    for (size_t at = from; at < crossings_.size(); ++at) {
      if (!allowed_.contains(crossings_[at].square)) continue;
      queens_.push_back(crossings_[at]);
      if (!problem_.independent || reference::attacking_pairs(size_, queens_, {}).empty()) place_queens(at + 1);
      queens_.pop_back();
    }
  }

  void record() {
    if (std::ssize(exposed()) > tally_.bound || occupancy(queens_) != occupancy_) return;
    if (problem_.independent && !reference::attacking_pairs(size_, queens_, {}).empty()) return;
    const auto safe = static_cast<int>(reference::safe_squares(size_, queens_, {.total = problem_.total}).size());
    if (safe > tally_.bound) return;
    const Bucket one{weight_, weight_ * stabiliser_size(queens_, group_, size_), {canonical(queens_, group_, size_)}};
    tally_.add({tally_.bound, {{safe, one}}}, goal_);
  }

  const Problem& problem_;
  Goal goal_;
  Size size_;
  WideSquareSet allowed_;
  SymmetryGroup group_;
  const Control& control_;
  std::vector<Line> order_;
  Uses uses_;
  Placement crossings_;  // of the occupied rows and columns
  std::vector<bool> occupancy_;
  Count weight_ = 0;
  Placement queens_;
  Tally tally_;
};

class AuditWorker final : public Worker {
 public:
  explicit AuditWorker(const Task& task) : task_(task) {}

  void run(std::span<const Part> parts, Control& control) override {
    for (const Part part : parts) {
      Tally tally = Audit(task_, control).run(task_.units.decisions(part));
      if (control.cancelled()) return;
      control.deliver(part, std::move(tally));
    }
  }

 private:
  const Task& task_;
};

}  // namespace

std::unique_ptr<Worker> make_audit_worker(const Task& task) { return std::make_unique<AuditWorker>(task); }

}  // namespace queens::lines
