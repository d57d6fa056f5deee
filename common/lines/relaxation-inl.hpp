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
//   for_each_column          calls a function with the index of each bit of a row

struct Relaxation {
  // A term of `closed` outweighs any three of `open` and a whole value, so it zeroes every square on its line.
  static constexpr int closed = -8000;
  static constexpr int open = 2000;
  static constexpr int most_toll = 20000;

  const Board& board;
  LaneGroup group;
  Field shares, weights, usage, loads, bonuses, row_shares, most_weight, queen_price, status, terms;
  Sums sums;
  const u64* slots;  // by row: at least the slots of every lane, and only allowed squares
  const u64* cells;  // by row: at least the cells of every lane, and none on a given line

  QUEENS_LANES Relaxation(const Board& problem, const FieldOffsets& layout, LaneGroup threads, Field fields,
                          Sums line_sums, const u64* slot_rows, const u64* cell_rows)
      : board(problem),
        group(threads),
        shares(fields + layout.shares),
        weights(fields + layout.weights),
        usage(fields + layout.usage),
        loads(fields + layout.loads),
        bonuses(fields + layout.bonuses),
        row_shares(fields + layout.row_shares),
        most_weight(fields + layout.most_weight),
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

  QUEENS_LANES static Lanes cheapest(Lanes a, Lanes b, Lanes c, Lanes d) {
    return Max(Min(Min(a, b), Min(c, d)), splat(0));
  }

  // Moves each value by `bias` and its four lines' terms, and adds it to their sums. A queen who must share a line is
  // paid for only half of her cheapest, and uses only half of it.
  template <bool sharing>
  QUEENS_LANES void sweep(Field values, const u64* squares, Lanes bias, Lanes most) const {
    group.each(board.size.rows, [&](int row) {
      const Field value = values + row * board.size.columns;
      const auto term = crossing(terms, row);
      const auto sum = crossing(sums, row);
      const Lanes row_term = terms[row];
      const Lanes start = Max(row_term + bias, splat(closed));
      Lanes row_sum = splat(0);
      Lanes row_relief = splat(0);
      for_each_column(squares[row], [&](int at) {
        const Lanes column = term.column[at];
        const Lanes diagonal = term.diagonal[at];
        const Lanes antidiagonal = term.antidiagonal[at];
        const Lanes least = sharing ? cheapest(row_term, column, diagonal, antidiagonal) : splat(0);
        const Lanes moved =
            clamp(value[at] + start + column + diagonal + antidiagonal - ShiftRight<1>(least), splat(0), most);
        value.set(at, moved);
        row_sum = row_sum + moved;
        // Lines that are about as cheap divide the half between them, or the choice would chatter.
        const auto if_cheap = [&](Lanes line, Lanes amount) {
          return sharing ? IfThenElseZero(line < least + splat(3), amount) : splat(0);
        };
        const Lanes ways = if_cheap(row_term, splat(1)) + if_cheap(column, splat(1)) + if_cheap(diagonal, splat(1)) +
                           if_cheap(antidiagonal, splat(1));
        const Lanes relief =
            MulFixedPoint15(moved, IfThenElse(ways < splat(2), splat(16384), splat(12288) - ShiftLeft<11>(ways)));
        row_relief = row_relief + if_cheap(row_term, relief);
        sum.column.add(at, moved - if_cheap(column, relief));
        sum.diagonal.add(at, moved - if_cheap(diagonal, relief));
        sum.antidiagonal.add(at, moved - if_cheap(antidiagonal, relief));
      });
      sums.set(row, row_sum - row_relief);
      if (sharing) row_shares.set(row, row_sum);
    });
  }

  // Each row is set against its part of the queens, since all their shares together need not fit.
  QUEENS_LANES Lanes excess_queens() const {
    const Field in_row = board.steers_by_sharing() ? row_shares : usage;
    const int wanted = board.queens * whole_queen;
    const Lanes each = splat(std::min(wanted / board.size.rows, int{most_price}));
    Lanes excess = splat(-(wanted % board.size.rows));
    for (int row = 0; row < board.size.rows; ++row) excess = SaturatedAdd(excess, in_row[row] - each);
    return clamp(excess, splat(-most_price), splat(most_price));
  }

  // In each lane where the load of a line that is not empty passes most_price, cuts the weights down so that none can,
  // for the node and its descendants.
  QUEENS_LANES void limit_loads() const {
    Lanes heaviest = splat(0);
    for (int line = 0; line < board.line_count(); ++line)
      heaviest = Max(heaviest, IfThenElse(is(empty_line, line), splat(0), sums[line]));
    const Lanes most = IfThenElse(splat(most_price) < heaviest, splat(safe_weight(board.size)), most_weight[0]);
    group.wait();
    group.each(board.line_count(), [&](int line) {
      if (line == 0) most_weight.set(0, most);
      terms.set(line, splat(0));
      sums.set(line, splat(0));
    });
    sweep<false>(weights, cells, splat(0), most);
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
    const Lanes whole_weight = most_weight[0];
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
    for (int round = rounds_for(board.size); round > 0; --round) {
      const Lanes toll = splat(0) - MulFixedPoint15(price_of_a_queen, share_step);
      if (board.steers_by_sharing()) {
        sweep<true>(shares, slots, toll, splat(whole_queen));
      } else {
        sweep<false>(shares, slots, toll, splat(whole_queen));
      }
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
      sweep<false>(weights, cells, demand, whole_weight);
      if (round > 1) group.each(lines, [&](int line) { offer(line, SaturatedAdd(sums[line], bonuses[line])); });
    }
    if (board.whole_cell > safe_weight(board.size)) limit_loads();
    group.each(lines, [&](int line) {
      loads.set(line, sums[line]);
      if (line == 0) queen_price.set(0, price_of_a_queen);
    });
  }

  // A queen gains the prices of her four lines. Leaves in `sums` the most that she can gain on each line. If she
  // must share one she loses half of the cheapest, or else is safe herself, which costs a whole cell.
  template <bool sharing>
  QUEENS_LANES void find_best_gains(Lanes most_lost) const {
    const Lanes none = splat(-32768);
    group.each(board.line_count(), [&](int line) { sums.set(line, none); });
    group.each(board.size.rows, [&](int row) {
      const auto price = crossing(terms, row);
      const auto best = crossing(sums, row);
      const Lanes row_price = terms[row];
      Lanes row_best = none;
      for_each_column(slots[row], [&](int at) {
        const Lanes column = price.column[at];
        const Lanes diagonal = price.diagonal[at];
        const Lanes antidiagonal = price.antidiagonal[at];
        Lanes gain = SaturatedAdd(SaturatedAdd(row_price, column), SaturatedAdd(diagonal, antidiagonal));
        if (sharing) gain = gain - Min(ShiftRight<1>(cheapest(row_price, column, diagonal, antidiagonal)), most_lost);
        row_best = Max(row_best, gain);
        best.column.raise(at, gain);
        best.diagonal.raise(at, gain);
        best.antidiagonal.raise(at, gain);
      });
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
      const Lanes price =
          clamp(SaturatedAdd(terms[line], SaturatedSub(level, sums[line])), loads[line] + least, splat(most_price));
      terms.set(line, IfThenElse(is(needed_line, line), price, terms[line]));
    });
  }

  // The price bound of docs/domination-lines.md. The result is negative in each lane whose node holds nothing within
  // `bound`. Leaves each line's price in `terms`, and its verdict in `sums`.
  QUEENS_LANES Lanes judge(int bound) const {
    const int lines = board.line_count();
    group.each(lines, [&](int line) {
      terms.set(line, IfThenElse(is(empty_line, line), splat(-32768), loads[line] + bonuses[line]));
    });
    const Lanes most_lost = splat(bound > 0 ? board.whole_cell : most_price);
    for (int direction = 0;; ++direction) {
      board.queens_must_share() ? find_best_gains<true>(most_lost) : find_best_gains<false>(most_lost);
      if (direction == direction_count) break;
      level_prices(direction);
    }

    Lanes top = splat(0);
    Total margin(bound * board.whole_cell);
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
      const Lanes used = clamp(usage[line], splat(0), splat(whole_queen));
      const Lanes doubt = Min(used, splat(whole_queen) - used) + splat(300);
      const Lanes merit = MulFixedPoint15(Min(loads[line], splat(most_price)) + splat(4), ShiftLeft<4>(doubt));
      sums.set(line, IfThenElse(slack < SaturatedSub(top, sums[line]), splat(must_be_empty), merit));
    });
    return slack;
  }
};
