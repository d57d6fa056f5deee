#include "host/engines/lines/finisher.hpp"

#include <algorithm>

#include "common/lines/ring_order.hpp"
#include "host/model/where.hpp"

namespace queens::lines {
namespace {

bool share_a_line(Square a, Square b) {
  return a.row == b.row || a.column == b.column || std::abs(a.row - b.row) == std::abs(a.column - b.column);
}

int count_unattacked(const Placement& queens) {
  return static_cast<int>(std::ranges::count_if(queens, [&](PlacedPiece queen) {
    return std::ranges::none_of(
        queens, [&](PlacedPiece other) { return other != queen && share_a_line(queen.square, other.square); });
  }));
}

}  // namespace

void Finisher::finish(const Node& leaf, Tally& tally) {
  leaf_ = leaf;
  tally_ = &tally;
  queens_ = task_.problem.where.place;
  State state{.rows = low_bits(board_.size.rows), .occupied = board_.given, .left = board_.queens};
  for (int row = 0; row < board_.size.rows; ++row) state.slots.rows[row] = leaf.slots_in(board_, row);
  place(state);
}

int Finisher::count_safe(const LineMasks& reached) const {
  int safe = 0;
  for (u64 rows = board_.all(row_lines) & ~reached[row_lines]; rows != 0; rows &= rows - 1) {
    safe += count_bits(board_.clear_of(reached, lowest_index(rows)));
  }
  return safe;
}

void Finisher::place(State& state) {
  if (++visits_ % 4096 == 0) cancelled_ = control_.cancelled();
  if (cancelled_) return;

  // Where a direction's waiting lines need every queen that is left, its other lines are barred.
  LineMasks waiting;
  LineMasks barred;
  for (int direction = 0; direction < direction_count; ++direction) {
    waiting[direction] = leaf_.needed[direction] & ~state.occupied[direction];
    const int count = count_bits(waiting[direction]);
    if (count > state.left) return;
    barred[direction] = count == state.left ? ~waiting[direction] : board_.independent ? state.occupied[direction] : 0;
  }
  if (state.left == 0) return record(state.occupied);

  // more_than[n] has the lines with more than n slots.
  std::array<LineMasks, 4> more_than{};
  int slots = 0;
  for (u64 rows = state.rows & ~barred[row_lines]; rows != 0; rows &= rows - 1) {
    const int row = lowest_index(rows);
    const u32 columns = state.slots.rows[row] &= board_.clear_of(barred, row);
    const int count = count_bits(columns);
    const LineMasks lines = board_.lines_through(row, columns);
    for (int n = more_than.size() - 1; n >= 0; --n) {
      more_than[n][row_lines] |= count > n ? lines[row_lines] : 0;
      for (int direction = column_lines; direction < direction_count; ++direction) {
        more_than[n][direction] |= n > 0 ? more_than[n - 1][direction] & lines[direction] : lines[direction];
      }
    }
    slots += count;
  }
  state.rows = more_than[0][row_lines];
  LineMasks reached = state.occupied;
  add_lines(reached, more_than[0]);
  if (slots < state.left || (leaf_.cells > 0 && count_safe(reached) > tally_->bound)) return;

  // Branch on the waiting line with the fewest slots, which may be none.
  for (size_t n = 0; n <= more_than.size(); ++n) {
    for (int direction = 0; direction < direction_count; ++direction) {
      const u64 scarce = waiting[direction] & (n < more_than.size() ? ~more_than[n][direction] : ~u64{0});
      if (scarce == 0) continue;
      if (n > 0) try_each(state, {direction, lowest_index(scarce)});
      return;
    }
  }
  for (u32 rows = state.rows; rows != 0; rows &= rows - 1) try_in_row(state, lowest_index(rows), ~u32{0});
}

void Finisher::try_each(State& state, Line line) {
  LineMasks chosen{};
  chosen[line.direction] = line.bit();
  for (u32 rows = state.rows; rows != 0; rows &= rows - 1) {
    try_in_row(state, lowest_index(rows), ~board_.clear_of(chosen, lowest_index(rows)));
  }
}

// A slot that has been tried is closed to the later tries, so no placement is met twice.
void Finisher::try_in_row(State& state, int row, u32 columns) {
  for (u32 rest = state.slots.rows[row] & columns; rest != 0; rest &= rest - 1) {
    state.slots.rows[row] ^= lowest_bit(rest);
    State child = state;
    add_lines(child.occupied, board_.lines_through(row, lowest_bit(rest)));
    --child.left;
    queens_.push_back({{row, lowest_index(rest)}});
    place(child);
    queens_.pop_back();
  }
}

void Finisher::record(const LineMasks& occupied) {
  const int safe = count_safe(occupied) + (board_.total ? count_unattacked(queens_) : 0);
  if (safe > tally_->bound) return;
  Node whole{.needed = occupied, .empty = {~occupied[row_lines], ~occupied[column_lines]}, .ties = leaf_.ties};
  if (!may_be_least(board_, whole)) return;
  if (task_.goal.kind == Goal::Kind::best) tally_->tighten(safe);

  const int weight = board_.group.order() / count_bits(whole.ties);
  Bucket& bucket = tally_->by_score[safe];
  bucket.weight += weight;
  bucket.stabilised += whole.ties == 1 ? weight : weight * stabiliser_size(queens_, {whole.ties}, board_.size);
  if (task_.goal.boards > 0) keep_board(bucket.boards);
}

void Finisher::keep_board(std::vector<Placement>& boards) const {
  const bool full = boards.size() >= task_.goal.boards;
  if (full && !has_image_before(boards.back())) return;
  Placement least = canonical(queens_, board_.group, board_.size);
  const auto at = std::ranges::lower_bound(boards, least);
  if (at != boards.end() && *at == least) return;
  boards.insert(at, std::move(least));
  if (full) boards.pop_back();
}

// Of two placements, the earlier holds the first square on which they differ. This spares most of the sorting.
bool Finisher::has_image_before(const Placement& other) const {
  SquareSet theirs;
  for (const PlacedPiece queen : other) theirs.insert(queen.square);
  for (u32 rest = board_.group.members; rest != 0; rest &= rest - 1) {
    const auto symmetry = static_cast<Symmetry>(lowest_index(rest));
    SquareSet ours;
    for (const PlacedPiece queen : queens_) ours.insert(image(queen.square, symmetry, board_.size));
    const auto [our_row, their_row] = std::ranges::mismatch(ours.rows, theirs.rows);
    if (our_row != ours.rows.end() && (*our_row & lowest_bit(*our_row ^ *their_row)) != 0) return true;
  }
  return false;
}

}  // namespace queens::lines
