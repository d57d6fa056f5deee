// A grid holds a 16-bit value for each square. Rows are two cells apart and all that is off the board stays 0, so a sum
// over a piece's moves is a sum of shifted vectors. On a torus rows are four cells apart, and a grid that is about to
// be summed first gets a copy of the opposite edges around it.
#include "host/engines/prices/solver.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "host/model/pieces.hpp"
#include "host/model/where.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/prices/solver.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::prices::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Value = std::int16_t;
using Values = hn::CappedTag<Value, 32>;
using Vector = hn::Vec<Values>;
constexpr Values values;
constexpr int lanes = hn::MaxLanes(values);

constexpr int margin = 96;           // between grids: more than the longest move
constexpr Value whole_share = 2048;  // of a piece on a square
constexpr Value whole_price = 8192;  // of a piece
// In 32768ths. With nine moves their product must stay below 1 / 81, or on a torus the steps diverge.
constexpr Value share_step = 4096;
constexpr Value price_step = 3200;
constexpr int rounds = 48;
constexpr int root_passes = 40;

// The grids of a node. `vacant` is whole_share where a piece may still go, and `open` whole_price where a square is not
// yet covered, so each is also the limit of the grid after it.
enum Field { vacant, shares, open, prices, field_count };

// What deciding a square one way has raised the bound by, for each share that it moved.
struct Payoff {
  float rise = 0.5F;
  float moved = 1;
  float expected(float share) const { return rise / moved * share + 0.02F; }
};

class SimdSolver final : public Solver {
 public:
  SimdSolver(const DominateProblem& problem, SymmetryGroup group)
      : columns_(problem.size.columns),
        torus_(problem.attack.torus),
        stride_(columns_ + (torus_ ? 4 : 2)),
        length_(divide_up(problem.size.rows * stride_, 32) * 32),
        pitch_(length_ + margin),
        pieces_(static_cast<int>(problem.pieces.size())),
        independent_(problem.independent),
        covers_own_(problem.attack.total ? 0 : -1),
        surplus_(length_),
        payoffs_(length_) {
    const size_t cells = margin + size_t{field_count} * pitch_ * (pieces_ + first_node + 2);
    memory_ = hwy::AllocateAligned<Value>(cells);
    std::fill_n(memory_.get(), cells, 0);
    u32 leaps = row_of(problem.pieces.front()).leaps;
    for (int& move : moves_) {
      move = steps[lowest_index(leaps)].row * stride_ + steps[lowest_index(leaps)].column;
      leaps &= leaps - 1;
    }
    for (const Symmetry symmetry : members(group)) {
      if (symmetry == Symmetry::identity) continue;
      std::vector<int>& cells_of_images = images_.emplace_back();
      for (int square = 0; square < problem.size.rows * columns_; ++square) {
        const Square moved = image({square / columns_, square % columns_}, symmetry, problem.size);
        cells_of_images.push_back(moved.row * stride_ + moved.column);
      }
    }
    set_up_root(problem);
  }

  int examine(std::span<const int> decisions) override {
    const int at = start(decisions) ? bound(first_node) : refuted;
    return at < 0 ? at : square_at(at);
  }

  bool search(std::span<const int> decisions, const Control& control, const Visit& visit) override {
    control_ = &control;
    visit_ = &visit;
    nodes_ = 0;
    if (start(decisions)) explore(first_node, nullptr, 0);
    control.count_work(nodes_);
    return !control.cancelled();
  }

  void forget() override { std::ranges::fill(payoffs_, std::array<Payoff, 2>()); }

 private:
  // Two nodes' worth of grids are scratch, and the next is the root's.
  static constexpr int root = 2;
  static constexpr int first_node = 3;

  Value* grid(int node, int field) const {
    return memory_.get() + margin + size_t{1} * (node * field_count + field) * pitch_;
  }
  void copy(int from, int to) { std::copy_n(grid(from, 0), field_count * pitch_, grid(to, 0)); }
  int cell_of(int square) const { return square / columns_ * stride_ + square % columns_; }
  int square_at(int cell) const { return cell / stride_ * columns_ + cell % stride_; }

  int reached(int at, int move) const {
    if (!torus_) return at + move;
    const int padded = at + move + 2 * stride_ + 2;
    return (padded / stride_ + columns_ - 2) % columns_ * stride_ + (padded % stride_ + columns_ - 2) % columns_;
  }
  // For a scratch grid.
  const Value* wrap(Value* cells) const {
    if (!torus_) return cells;
    const int area = columns_ * stride_;
    for (Value* row = cells; row < cells + area; row += stride_) {
      std::copy_n(row, 2, row + columns_);
      std::copy_n(row + columns_ - 2, 2, row - 2);
    }
    std::copy_n(cells - 2, 2 * stride_, cells - 2 + area);
    std::copy_n(cells - 2 + area - 2 * stride_, 2 * stride_, cells - 2 - 2 * stride_);
    return cells;
  }
  // A node's grid, ready to be summed.
  const Value* wrapped(int node, int field) const {
    if (!torus_) return grid(node, field);
    std::copy_n(grid(node, field), length_, grid(0, open));
    return wrap(grid(0, open));
  }

  void set_up_root(const DominateProblem& problem) {
    const SquareSet allowed = allowed_squares(problem.size, problem.where);
    const WideSquareSet targets = target_squares(problem.size, problem.where);
    for (int square = 0; square < problem.size.rows * columns_; ++square) {
      const Square named{square / columns_, square % columns_};
      if (allowed.contains(named)) grid(root, vacant)[cell_of(square)] = whole_share;
      if (targets.contains(named)) grid(root, open)[cell_of(square)] = whole_price;
    }
    for (const auto [square, piece] : problem.where.place)
      possible_ = possible_ && take(root, square.row * stride_ + square.column);
    placed_ = taken_.size();
    for (int pass = 0; pass < root_passes; ++pass) improve(root);
  }

  bool start(std::span<const int> decisions) {
    copy(root, first_node);
    taken_.resize(placed_);
    decisions_ = decisions;
    for (const int decision : decisions) {
      if (decision % 2 == 1 && !take(first_node, cell_of(decision / 2))) return false;
      grid(first_node, vacant)[cell_of(decision / 2)] = 0;
    }
    if (!compare_images(first_node)) return false;
    for (size_t pass = 0; pass < decisions.size() / 4; ++pass) improve(first_node);
    return possible_;
  }

  bool take(int node, int at) {
    if (grid(node, vacant)[at] == 0 || std::ssize(taken_) == pieces_) return false;
    taken_.push_back(at);
    grid(node, vacant)[at] = 0;
    if (covers_own_ != 0) grid(node, open)[at] = 0;
    for (const int move : moves_) {
      grid(node, open)[reached(at, move)] = 0;
      if (independent_) grid(node, vacant)[reached(at, move)] = 0;
    }
    return true;
  }

  // Empties the squares on which a piece would put an image first. False if one is first already. Sets ties_ and
  // undecided_.
  bool compare_images(int node) {
    ties_ = 1;
    undecided_ = covered;
    for (const std::vector<int>& cells : images_) {
      bool tied = true;
      for (size_t next = 0; tied && next < decisions_.size(); ++next) {
        const int at = cells[decisions_[next] / 2];
        const bool is_taken = std::ranges::count(taken_, at) > 0;
        if (decisions_[next] % 2 == 0) {
          if (is_taken) return false;
          grid(node, vacant)[at] = 0;
        } else {
          tied = is_taken;
          if (grid(node, vacant)[at] != 0) undecided_ = at;
        }
      }
      ties_ += tied ? 1 : 0;
    }
    return true;
  }

  // For a node with no open square. All its placements must have the same ties.
  int finish(int node) { return compare_images(node) ? undecided_ : refuted; }

  // The sum over what a piece covers, which is also what covers its square. It may wrap only where no proof rests on
  // it.
  HWY_INLINE static Vector around(const Value* at, const std::array<int, 8>& moves, Vector own) {
    const auto pair = [&](int first) HWY_ATTR {
      return hn::LoadU(values, at + moves[first]) + hn::LoadU(values, at + moves[first + 1]);
    };
    return (pair(0) + pair(2)) + (pair(4) + pair(6)) + (hn::Load(values, at) & own);
  }

  // Takes each square that alone can cover some open one. False if an open square has none, or the pieces run out.
  bool take_forced(int node) {
    const Vector own = hn::Set(values, covers_own_);
    const Value* is_vacant = wrapped(node, vacant);
    for (int at = 0; at < length_;) {
      const Vector coverers = around(is_vacant + at, moves_, own);
      const auto scarce = hn::And(hn::Load(values, grid(node, open) + at) > hn::Zero(values),
                                  coverers < hn::Set(values, 2 * whole_share));
      const auto lane = static_cast<int>(hn::FindFirstTrue(values, scarce));
      if (lane < 0) {
        at += lanes;
        continue;
      }
      int only = at + lane;
      for (const int move : moves_) only = is_vacant[at + lane + move] != 0 ? reached(at + lane, move) : only;
      if ((only == at + lane && covers_own_ == 0) || !take(node, only)) return false;
      is_vacant = wrapped(node, vacant);
      if (independent_) at = 0;
    }
    return true;
  }

  // Primal-dual steps, reflected and drawn back toward where they began. Shares move toward the squares that cover most
  // price, and prices toward those that the shares cover least.
  void improve(int node) {
    const std::array<int, 8> moves = moves_;
    const int length = length_;
    const Vector zero = hn::Zero(values);
    const Vector own = hn::Set(values, covers_own_);
    Value* const ahead = grid(1, vacant);
    for (const int field : {shares, prices}) {
      for (int at = 0; at < length; at += lanes) {
        const Vector first =
            hn::Min(hn::Load(values, grid(node, field) + at), hn::Load(values, grid(node, field - 1) + at));
        hn::Store(first, values, grid(0, field) + at);
        hn::Store(first, values, grid(1, field) + at);
      }
    }
    for (int round = 0; round < rounds; ++round) {
      const Vector pull = hn::Set(values, static_cast<Value>(32767 / (round + 4)));
      const auto step = [&](int field, const Value* other, Value aim, Value size, Value* reflections) HWY_ATTR {
        const Value* const limits = grid(node, field - 1);
        const Value* const firsts = grid(1, field);
        Value* const currents = grid(0, field);
        Value* const results = grid(node, field);
        for (int at = 0; at < length; at += lanes) {
          const Vector current = hn::Load(values, currents + at);
          const Vector change =
              hn::MulFixedPoint15(around(other + at, moves, own) - hn::Set(values, aim), hn::Set(values, size));
          const Vector moved = hn::Min(hn::Max(current + change, zero), hn::Load(values, limits + at));
          const Vector reflected = moved + moved - current;
          hn::Store(moved, values, results + at);
          if (reflections != nullptr) hn::Store(reflected, values, reflections + at);
          hn::Store(reflected + hn::MulFixedPoint15(hn::Load(values, firsts + at) - reflected, pull), values,
                    currents + at);
        }
      };
      step(shares, wrap(grid(0, prices)), whole_price, share_step, ahead);
      step(prices, wrap(ahead), whole_share, -price_step, nullptr);
    }
  }

  // The least price of all the pieces, in exact arithmetic. Leaves each vacant square's surplus, and 0 for the others.
  int least_price(int node) {
    const std::array<int, 8> moves = moves_;
    const Value* HWY_RESTRICT const price = grid(node, prices);
    const Value* HWY_RESTRICT const nearby = wrapped(node, prices);
    const Value* HWY_RESTRICT const is_vacant = grid(node, vacant);
    int* HWY_RESTRICT const surpluses = surplus_.data();
    int total = static_cast<int>(taken_.size()) * whole_price;
    for (int at = 0, length = length_, own = covers_own_; at < length; ++at) {
      int surplus = (price[at] & own) - whole_price;
      for (const int move : moves) surplus += nearby[at + move];
      surpluses[at] = is_vacant[at] != 0 ? surplus : 0;
      total += price[at] - std::max(surpluses[at], 0);
    }
    return total;
  }

  // The square whose two children are expected to raise the bound most.
  int choose(int node) const {
    int choice = refuted;
    float best = -1;
    const Value* const share = grid(node, shares);
    const Value* const is_vacant = grid(node, vacant);
    for (int at = 0; at < length_; ++at) {
      if (is_vacant[at] == 0 || (share[at] == 0 && choice >= 0)) continue;
      const float part = static_cast<float>(share[at]) / whole_share;
      const float merit = share[at] == 0 ? 0 : payoffs_[at][0].expected(part) * payoffs_[at][1].expected(1 - part);
      if (merit > best) std::tie(best, choice) = std::pair(merit, at);
    }
    return choice;
  }

  bool is_covered(int node) const {
    Vector any = hn::Zero(values);
    for (int at = 0; at < length_; at += lanes) any = any | hn::Load(values, grid(node, open) + at);
    return hn::AllTrue(values, any == hn::Zero(values));
  }

  // Narrows the node, and returns the cell to decide, or else `refuted` or `covered`. Sets least_.
  int bound(int node) {
    least_ = pieces_ * whole_price + whole_price / 4;
    if (!compare_images(node) || !take_forced(node)) return refuted;
    if (is_covered(node)) return finish(node);
    ++nodes_;
    improve(node);
    const int least = least_price(node);
    const int slack = pieces_ * whole_price - least;
    least_ = std::min(least_, least);
    if (slack < 0) return refuted;
    for (int at = 0; at < length_; ++at) grid(node, vacant)[at] = -surplus_[at] > slack ? 0 : grid(node, vacant)[at];
    for (int at = 0; at < length_; ++at) {
      if (surplus_[at] > slack && !take(node, at)) return refuted;
    }
    return is_covered(node) ? finish(node) : choose(node);
  }

  bool report(int node) {
    std::vector<int> taken;
    std::vector<int> others;
    for (size_t piece = placed_; piece < taken_.size(); ++piece) taken.push_back(square_at(taken_[piece]));
    for (int at = 0; at < length_; ++at) {
      if (grid(node, vacant)[at] != 0) others.push_back(square_at(at));
    }
    return (*visit_)(taken, others, ties_);
  }

  // `payoff` is that of the decision which made the node, from a parent with this least price. False to stop.
  bool explore(int node, Payoff* payoff, int parent_least) {
    for (;;) {
      if (control_->cancelled()) return false;
      const int at = bound(node);
      if (payoff != nullptr) payoff->rise += static_cast<float>(std::max(0, least_ - parent_least)) / whole_price;
      if (at < 0) return at == refuted || report(node);
      parent_least = least_;
      const float share = static_cast<float>(grid(node, shares)[at]) / whole_share;
      const size_t pieces = taken_.size();
      copy(node, node + 1);
      payoffs_[at][1].moved += 1 - share;
      if (take(node + 1, at) && !explore(node + 1, &payoffs_[at][1], parent_least)) return false;
      taken_.resize(pieces);
      grid(node, vacant)[at] = 0;
      payoff = payoffs_[at].data();
      payoff->moved += share;
    }
  }

  const int columns_;
  const bool torus_;
  const int stride_;
  const int length_;  // of a grid
  const int pitch_;   // from one grid to the next
  const int pieces_;
  const bool independent_;
  const Value covers_own_;  // a mask
  std::array<int, 8> moves_{};
  hwy::AlignedFreeUniquePtr<Value[]> memory_;
  std::vector<int> surplus_;
  std::vector<std::array<Payoff, 2>> payoffs_;  // of leaving a cell empty, and of taking it
  std::vector<int> taken_;                      // cells, the placed ones first
  size_t placed_ = 0;
  std::vector<std::vector<int>> images_;  // by symmetry but the identity, and by square: a cell
  std::span<const int> decisions_;
  int ties_ = 1;
  int undecided_ = covered;  // or a vacant cell on which a tie depends
  bool possible_ = true;
  int least_ = 0;
  u64 nodes_ = 0;
  const Control* control_ = nullptr;
  const Visit* visit_ = nullptr;
};

}  // namespace

Solver* new_solver(const DominateProblem& problem, SymmetryGroup group) { return new SimdSolver(problem, group); }

}  // namespace queens::prices::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::prices {

HWY_EXPORT(new_solver);

std::unique_ptr<Solver> make_solver(const DominateProblem& problem, SymmetryGroup group) {
  return std::unique_ptr<Solver>(HWY_DYNAMIC_DISPATCH(new_solver)(problem, group));
}

}  // namespace queens::prices
#endif
