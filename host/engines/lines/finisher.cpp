#include "host/engines/lines/finisher.hpp"

#include <algorithm>

#include "common/lines/ring_order.hpp"
#include "host/engines/lines/moments.hpp"
#include "host/model/where.hpp"

namespace queens::lines {
template <class Mask>
struct Finisher::Taken {
  Masks<Mask> occupied{};
  Masks<Mask> shared{};  // by two queens or more, and kept only under --total

  Taken with(const Board& board, Square queen) const {
    const Masks<Mask> lines = board.lines_through<Mask>(queen.row, u64{1} << queen.column);
    Taken more = *this;
    for (int direction = 0; direction < direction_count && board.total; ++direction)
      more.shared[direction] |= occupied[direction] & lines[direction];
    add_lines(more.occupied, lines);
    return more;
  }
};

template <class Mask>
struct Finisher::State {
  BasicSquareSet<std::conditional_t<sizeof(Mask) == sizeof(u64), u32, u64>> slots;
  u64 rows = 0;  // only these rows of `slots` count
  Taken<Mask> taken;
  int left = 0;
  u32 proof = 0;  // of the placements that have not been tried
};

void Finisher::finish(const Node& leaf, Tally& tally) {
  leaf_ = leaf;
  tally_ = &tally;
  queens_ = task_.problem.where.place;
  if (proof_ != nullptr) proof_->tighten(tally.bound);
  constexpr int few_queens = 9;  // whose leaves are quicker to finish than to test
  if (board_.queens > few_queens && !moments_allow(board_, leaf)) return end_proof(leaf.proof);
  board_.is_narrow() ? start<u64>() : start<u128>();
}

template <class Mask>
void Finisher::start() {
  State<Mask> state{.rows = low_bits64(board_.size.rows), .left = board_.queens, .proof = leaf_.proof};
  for (const auto [square, piece] : queens_) state.taken = state.taken.with(board_, square);
  for (int row = 0; row < board_.size.rows; ++row) state.slots.rows[row] = leaf_.slots_in(board_, row);
  if (leaf_.cells == 0) lost_ = count_safe(masks_as<Mask>(leaf_.needed));
  place(state);
  end_proof(state.proof);
}

// What a cancelled run leaves untried is not refuted.
void Finisher::end_proof(u32 id) const {
  if (proof_ != nullptr && !cancelled_) proof_->end(id);
}

template <class Mask>
int Finisher::count_safe(const Masks<Mask>& reached) const {
  int safe = 0;
  for (auto rows = static_cast<u64>(board_.all[row_lines] & ~reached[row_lines]); rows != 0; rows &= rows - 1) {
    safe += count_bits(board_.clear_of(reached, lowest_index(rows)));
  }
  return safe;
}

template <class Mask>
int Finisher::queens_clear_of(const Masks<Mask>& lines) const {
  int clear = 0;
  for (const auto [square, piece] : queens_) clear += board_.clear_of(lines, square.row) >> square.column & 1;
  return clear;
}

// The fewest queens that can end unattacked, where `open` has the lines with a slot. Each time that a queen comes to an
// occupied line she serves at most two.
template <class Mask>
int Finisher::fewest_unattacked(const State<Mask>& state, Masks<Mask> open, int waiting) const {
  if (!board_.total) return 0;
  add_lines(open, state.taken.shared);
  return std::max(queens_clear_of(open),
                  queens_clear_of(state.taken.shared) + state.left - 2 * (direction_count * state.left - waiting));
}

template <class Mask>
void Finisher::place(State<Mask>& state) {
  if (++visits_ % 4096 == 0) cancelled_ = control_.cancelled();
  if (cancelled_) return;

  // Where a direction's waiting lines need every queen that is left, its other lines are barred.
  Masks<Mask> waiting;
  Masks<Mask> barred;
  int all_waiting = 0;
  for (int direction = 0; direction < direction_count; ++direction) {
    waiting[direction] = static_cast<Mask>(leaf_.needed[direction]) & ~state.taken.occupied[direction];
    const int count = count_bits(waiting[direction]);
    if (count > state.left) return;
    all_waiting += count;
    barred[direction] = count == state.left  ? ~waiting[direction]
                        : board_.independent ? state.taken.occupied[direction]
                                             : 0;
  }
  if (state.left == 0) return record(state.taken);

  if (state.left == 1 && leaf_.cells == 0) {
    // With nothing to cover, no test could spare the last queen a slot.
    for (u64 rows = state.rows & ~barred[row_lines]; rows != 0; rows &= rows - 1)
      try_in_row(state, lowest_index(rows), board_.clear_of(barred, lowest_index(rows)));
    return;
  }

  // more_than[n] has the lines with more than n slots.
  std::array<Masks<Mask>, 4> more_than{};
  int slots = 0;
  for (u64 rows = state.rows & ~barred[row_lines]; rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u64 columns = state.slots.rows[row] &= board_.clear_of(barred, row);
    const int count = count_bits(columns);
    const Masks<Mask> lines = board_.lines_through<Mask>(row, columns);
    for (int n = more_than.size() - 1; n >= 0; --n) {
      more_than[n][row_lines] |= count > n ? lines[row_lines] : 0;
      for (int direction = column_lines; direction < direction_count; ++direction) {
        more_than[n][direction] |= n > 0 ? more_than[n - 1][direction] & lines[direction] : lines[direction];
      }
    }
    slots += count;
  }
  state.rows = more_than[0][row_lines];
  Masks<Mask> reached = state.taken.occupied;
  add_lines(reached, more_than[0]);
  if (slots < state.left) return;
  if ((leaf_.cells > 0 ? count_safe(reached) : 0) + fewest_unattacked(state, more_than[0], all_waiting) > tally_->bound)
    return;

  // Branch on the waiting line with the fewest slots, which may be none.
  for (size_t n = 0; n <= more_than.size(); ++n) {
    for (int direction = 0; direction < direction_count; ++direction) {
      const Mask scarce = waiting[direction] & (n < more_than.size() ? ~more_than[n][direction] : ~Mask{0});
      if (scarce == 0) continue;
      if (n > 0) try_each(state, {direction, lowest_index(scarce)});
      return;
    }
  }
  for (u64 rows = state.rows; rows != 0; rows &= rows - 1) try_in_row(state, lowest_index(rows), ~u64{0});
}

template <class Mask>
void Finisher::try_each(State<Mask>& state, Line line) {
  Masks<Mask> chosen{};
  chosen[line.direction] = Mask{1} << line.index;
  for (u64 rows = state.rows; rows != 0; rows &= rows - 1) {
    try_in_row(state, lowest_index(rows), ~board_.clear_of(chosen, lowest_index(rows)));
  }
}

// A slot that has been tried is closed to the later tries, so no placement is met twice.
template <class Mask>
void Finisher::try_in_row(State<Mask>& state, int row, u64 columns) {
  for (u64 rest = state.slots.rows[row] & columns; rest != 0; rest &= rest - 1) {
    state.slots.rows[row] ^= lowest_bit(rest);
    const Square square{row, lowest_index(rest)};
    queens_.push_back({square});
    const auto [with, without] = proof_ != nullptr ? proof_->fork(state.proof, square) : ProofWriter::Children{};
    state.proof = without;
    if (state.left == 1) {
      record(state.taken.with(board_, square));  // her slots are on all the waiting lines
      end_proof(with);
    } else {
      State<Mask> child{state.slots, state.rows, state.taken.with(board_, square), state.left - 1, with};
      place(child);
      end_proof(child.proof);
    }
    queens_.pop_back();
  }
}

template <class Mask>
void Finisher::record(const Taken<Mask>& taken) {
  const Masks<Mask>& occupied = taken.occupied;
  const int safe =
      (leaf_.cells == 0 ? lost_ : count_safe(occupied)) + (board_.total ? queens_clear_of(taken.shared) : 0);
  if (safe > tally_->bound) return;
  u8 ties = leaf_.ties;
  if (ties != 1) {
    BasicNode<Mask> whole{.needed = occupied, .empty = {~occupied[row_lines], ~occupied[column_lines]}, .ties = ties};
    if (!may_be_least(board_, whole)) return;
    ties = whole.ties;
  }
  if (task_.goal.kind == Goal::Kind::best) tally_->tighten(safe);
  if (proof_ != nullptr) proof_->tighten(tally_->bound);

  const int weight = board_.group.order() / count_bits(ties);
  Bucket& bucket = tally_->by_score[safe];
  bucket.weight += weight;
  bucket.stabilised += ties == 1 ? weight : weight * stabiliser_size(queens_, {ties}, board_.size);
  if (task_.goal.boards > 0) keep_board(bucket.boards);
}

void Finisher::keep_board(std::vector<Placement>& boards) const {
  const bool full = boards.size() >= task_.goal.boards;
  if (full && !(board_.is_narrow() ? has_image_before<SquareSet>(boards.back())
                                   : has_image_before<WideSquareSet>(boards.back())))
    return;
  Placement least = canonical(queens_, board_.group, board_.size);
  const auto at = std::ranges::lower_bound(boards, least);
  if (at != boards.end() && *at == least) return;
  boards.insert(at, std::move(least));
  if (full) boards.pop_back();
}

// Of two placements, the earlier holds the first square on which they differ. This spares most of the sorting.
template <class Set>
bool Finisher::has_image_before(const Placement& other) const {
  Set theirs;
  for (const PlacedPiece queen : other) theirs.insert(queen.square);
  for (u32 rest = board_.group.members; rest != 0; rest &= rest - 1) {
    const auto symmetry = static_cast<Symmetry>(lowest_index(rest));
    Set ours;
    for (const PlacedPiece queen : queens_) ours.insert(image(queen.square, symmetry, board_.size));
    const auto [our_row, their_row] = std::ranges::mismatch(ours.rows, theirs.rows);
    if (our_row != ours.rows.end() && (*our_row & lowest_bit(*our_row ^ *their_row)) != 0) return true;
  }
  return false;
}

}  // namespace queens::lines
