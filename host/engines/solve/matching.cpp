#include "host/engines/solve/matching.hpp"

namespace queens::solving {
namespace {

// Of rows to the columns, or the diagonals of one direction, that pass through their open squares.
class Matching {
 public:
  // The slope is 0, 1 or -1.
  Matching(const Rows& open, Lines rows, int slope) : rows_(rows), slope_(slope) {
    rows_.for_each([&](int row) { lines_[row] = open[row].shifted_up(shift(row)); });
  }

  bool is_possible() {
    bool possible = true;
    rows_.for_each([&](int row) {
      seen_ = {};
      possible = possible && augment(row);
    });
    return possible;
  }

  // Closes the squares that are in no matching. A row can take another's line if that row can move on in turn, until
  // one takes a spare line or the first row's own.
  void narrow(Rows& open) const {
    Rows reach = lines_;
    taken_.for_each([&](int held) {
      const Lines onward = reach[owner_[held]];
      rows_.for_each([&](int row) { reach[row] = reach[row] | (reach[row].has(held) ? onward : Lines()); });
    });
    Lines stuck;  // the held lines whose rows can reach no spare one
    taken_.for_each([&](int held) {
      if (!(reach[owner_[held]] & ~taken_).any()) stuck.set(held);
    });
    taken_.for_each([&](int held) {
      const int row = owner_[held];
      (lines_[row] & stuck).for_each([&](int line) {
        if (!reach[owner_[line]].has(held)) open[row].clear(line - shift(row));
      });
    });
  }

 private:
  int shift(int row) const { return slope_ < 0 ? longest_restricted_side - 1 - row : slope_ * row; }

  bool augment(int row) {
    const Lines spare = lines_[row] & ~taken_;
    for (Lines untried = spare.any() ? spare : lines_[row] & ~seen_; untried.any(); untried = untried & ~seen_) {
      const int line = untried.first();
      seen_.set(line);
      if (spare.any() || augment(owner_[line])) {
        taken_.set(line);
        owner_[line] = row;
        return true;
      }
    }
    return false;
  }

  Lines rows_;
  int slope_;
  Rows lines_{};
  std::array<int, 2 * longest_restricted_side> owner_{};
  Lines taken_;
  Lines seen_;
};

}  // namespace

bool narrow_by_matching(Rows& open, Lines rows) {
  for (Rows before{}; before != open;) {
    before = open;
    for (const int slope : {0, 1, -1}) {
      Matching matching(open, rows, slope);
      if (!matching.is_possible()) return false;
      matching.narrow(open);
    }
  }
  return true;
}

}  // namespace queens::solving
