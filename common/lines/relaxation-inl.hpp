// The bound of the lines search: a few primal-dual steps on a node's linear relaxation, then an exact test of the
// weights that they reach. The steps may be as rough as they like; only `judge` must be right.
//
// Each lane works on its own node. This file has no guard: it is included once for each SIMD target and once for the
// GPU, after branch.hpp, inside a namespace that defines
//   QUEENS_LANES             a macro that marks a function as inline, and as for the device if need be
//   Lanes                    a Fixed for each lane, with + - < == and the functions used below
//   Field, Sums              arrays of Lanes, with [], set, and +; Sums also has add and raise
//   Total                    a 32-bit sum of Lanes, with add and clamped
//   LaneGroup                the threads that share the lanes: each(count, f) has them call f(0) to f(count - 1)
//                            between them and wait for one another, and wait() only waits

struct Relaxation {
  // A term of `closed` outweighs any three of `open` and a whole value, so it zeroes every square on its line.
  static constexpr int closed = -8000;
  static constexpr int open = 2000;
  static constexpr int most_toll = 20000;
  static constexpr int rounds = 22;  // more leave fewer nodes, but no less work

  const Board& board;
  LaneGroup group;
  Field shares, weights, usage, loads, bonuses, queen_price, status, terms;
  Sums sums;
  const u32* slots;  // by row: at least the slots of every lane, and only allowed squares
  const u32* cells;  // by row: at least the cells of every lane, and none on a given line

  QUEENS_LANES Relaxation(const Board& problem, const FieldOffsets& layout, LaneGroup threads, Field fields,
                          Sums line_sums, const u32* slot_rows, const u32* cell_rows)
      : board(problem),
        group(threads),
        shares(fields + layout.shares),
        weights(fields + layout.weights),
        usage(fields + layout.usage),
        loads(fields + layout.loads),
        bonuses(fields + layout.bonuses),
        queen_price(fields + layout.queen_price),
        status(fields + layout.status),
        terms(fields + layout.terms),
        sums(line_sums),
        slots(slot_rows),
        cells(cell_rows) {}

  QUEENS_LANES static Lanes clamp(Lanes value, Lanes least, Lanes most) { return Min(Max(value, least), most); }
  QUEENS_LANES auto is(Status wanted, int line) const { return status[line] == splat(wanted); }
  QUEENS_LANES Lanes least_bonus() const { return splat(board.independent ? least_price : 0); }

  // An array by line, as one row sees it: each of these is indexed by column.
  template <class Array>
  struct Crossing {
    Array column, diagonal, antidiagonal;
  };
  template <class Array>
  QUEENS_LANES Crossing<Array> crossing(Array array, int row) const {
    return {array + board.first(column_lines), array + (board.first(diagonal_lines) + board.size.rows - 1 - row),
            array + (board.first(antidiagonal_lines) + row)};
  }

  // Moves each value by `bias` and its four lines' terms, and adds it to their sums.
  QUEENS_LANES void sweep(Field values, const u32* squares, Lanes bias, Lanes most) const {
    group.each(board.size.rows, [&](int row) {
      const Field value = values + row * board.size.columns;
      const auto term = crossing(terms, row);
      const auto sum = crossing(sums, row);
      const Lanes row_term = Max(terms[row] + bias, splat(closed));
      Lanes row_sum = splat(0);
      for (u64 rest = squares[row]; rest != 0; rest &= rest - 1) {
        const int at = lowest_index(rest);
        const Lanes moved =
            clamp(value[at] + row_term + term.column[at] + term.diagonal[at] + term.antidiagonal[at], splat(0), most);
        value.set(at, moved);
        row_sum = row_sum + moved;
        sum.column.add(at, moved);
        sum.diagonal.add(at, moved);
        sum.antidiagonal.add(at, moved);
      }
      sums.set(row, row_sum);
    });
  }

  QUEENS_LANES Lanes excess_queens() const {
    Lanes excess = splat(-board.queens * whole_queen);
    for (int row = 0; row < board.size.rows; ++row) excess = SaturatedAdd(excess, usage[row]);
    return clamp(excess, splat(-most_price), splat(most_price));
  }

  // Queens move towards weight, and weight towards the cells that they cover least. Each side answers the other's
  // next position and not its last, which damps the chase.
  QUEENS_LANES void improve(Lanes share_step, Lanes weight_step, Lanes bonus_step, Lanes toll_step) const {
    const auto ahead = [](Lanes now, Lanes before) { return now + ShiftRight<2>(now - before); };
    const auto offer = [&](int line, Lanes price) {
      terms.set(line,
                IfThenElse(is(empty_line, line), splat(closed), Min(MulFixedPoint15(price, share_step), splat(open))));
      sums.set(line, splat(0));
    };
    const int lines = board.line_count();
    const Lanes least = least_bonus();
    const Lanes whole_weight = splat(whole_cell(board.size));
    // Asking for a little more than full cover keeps the weights from fading where the relaxation can be met.
    const Lanes demand = MulFixedPoint15(splat(whole_queen * 12 / 11), weight_step);
    Lanes price_of_a_queen = queen_price[0];
    Lanes excess = excess_queens();

    // A line that has just become needed keeps its price.
    group.each(lines, [&](int line) {
      const Lanes price = Min(loads[line] + bonuses[line], splat(most_price));
      bonuses.set(line, IfThenElse(is(needed_line, line), price, bonuses[line]));
      offer(line, price);
    });
    for (int round = rounds; round > 0; --round) {
      sweep(shares, slots, splat(0) - MulFixedPoint15(price_of_a_queen, share_step), splat(whole_queen));
      group.each(lines, [&](int line) {
        const auto needed = is(needed_line, line);
        const Lanes used = Min(sums[line], splat(most_price));
        const Lanes expected = ahead(used, usage[line]);
        const Lanes bonus = bonuses[line] + MulFixedPoint15(splat(whole_queen) - expected, bonus_step);
        usage.set(line, used);
        bonuses.set(line, clamp(bonus, least, IfThenElseZero(needed, splat(most_price))));
        terms.set(line, IfThenElse(needed, splat(closed),
                                   Min(splat(0) - MulFixedPoint15(expected, weight_step), splat(open))));
        sums.set(line, splat(0));
      });
      const Lanes before = excess;
      excess = excess_queens();
      price_of_a_queen =
          clamp(price_of_a_queen + MulFixedPoint15(ahead(excess, before), toll_step), splat(0), splat(most_toll));
      sweep(weights, cells, demand, whole_weight);
      if (round > 1) group.each(lines, [&](int line) { offer(line, sums[line] + bonuses[line]); });
    }
    group.each(lines, [&](int line) {
      loads.set(line, sums[line]);
      if (line == 0) queen_price.set(0, price_of_a_queen);
    });
  }

  // A queen gains the prices of her four lines. Leaves in `sums` the most that she can gain on each line.
  QUEENS_LANES void find_best_gains() const {
    const Lanes none = splat(-32768);
    group.each(board.line_count(), [&](int line) { sums.set(line, none); });
    group.each(board.size.rows, [&](int row) {
      const auto price = crossing(terms, row);
      const auto best = crossing(sums, row);
      const Lanes row_price = terms[row];
      Lanes row_best = none;
      for (u64 rest = slots[row]; rest != 0; rest &= rest - 1) {
        const int at = lowest_index(rest);
        const Lanes gain = SaturatedAdd(SaturatedAdd(row_price, price.column[at]),
                                        SaturatedAdd(price.diagonal[at], price.antidiagonal[at]));
        row_best = Max(row_best, gain);
        best.column.raise(at, gain);
        best.diagonal.raise(at, gain);
        best.antidiagonal.raise(at, gain);
      }
      sums.set(row, row_best);
    });
  }

  // No two lines of a direction share a slot, so the best prices for its needed lines, given all others, are those that
  // bring their best gains level.
  QUEENS_LANES void level_prices(int direction) const {
    const int first = board.first(direction);
    const Lanes least = least_bonus();
    Lanes level = splat(0);
    for (int line = first; line < first + board.lines(direction); ++line) {
      level = Max(level, SaturatedSub(sums[line], IfThenElseZero(is(needed_line, line), terms[line] - least)));
    }
    group.wait();
    group.each(board.lines(direction), [&](int index) {
      const int line = first + index;
      const Lanes price = clamp(SaturatedAdd(terms[line], SaturatedSub(level, sums[line])), least, splat(most_price));
      terms.set(line, IfThenElse(is(needed_line, line), price, terms[line]));
    });
  }

  // The price bound of docs/domination-lines.md. The result is negative in each lane whose node holds nothing within
  // `bound`. Leaves each line's verdict in `terms`.
  QUEENS_LANES Lanes judge(int bound) const {
    const int lines = board.line_count();
    group.each(lines, [&](int line) {
      terms.set(line, IfThenElse(is(empty_line, line), splat(-32768), loads[line] + bonuses[line]));
    });
    find_best_gains();
    for (int direction = 0; direction < direction_count; ++direction) {
      level_prices(direction);
      find_best_gains();
    }

    Lanes top = splat(0);
    Total margin(bound * whole_cell(board.size));
    for (int row = 0; row < board.size.rows; ++row) {
      top = Max(top, sums[row]);
      margin.add(splat(0) - loads[row]);
    }
    for (int queen = 0; queen < board.queens; ++queen) margin.add(top);
    for (int line = 0; line < lines; ++line) {
      margin.add(IfThenElse(is(empty_line, line), splat(0), loads[line] - terms[line]));
    }
    const Lanes slack = margin.clamped();
    group.wait();

    // The best line to decide bears much weight and is about half used.
    group.each(lines, [&](int line) {
      const Lanes used = Min(usage[line], splat(whole_queen));
      const Lanes doubt = Min(used, splat(whole_queen) - used) + splat(300);
      const Lanes merit = MulFixedPoint15(loads[line] + splat(4), ShiftLeft<4>(doubt));
      terms.set(line, IfThenElse(slack < SaturatedSub(top, sums[line]), splat(must_be_empty), merit));
    });
    return slack;
  }
};
