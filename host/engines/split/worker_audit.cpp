// Recomputes a part from its definition. It takes only the part's sets and their ranks from the plan. It counts every
// turn of the lines where it stands, and finds each weight by listing images of whole-board masks.
#include <set>

#include "host/engines/split/workers.hpp"
#include "host/reference/colour_pairs.hpp"

namespace queens::split {
namespace {

// One colour's rows, or its columns, as whole-board masks for each of its quarters.
using Masks = std::array<u32, 2>;

class Audit {
 public:
  Audit(const Numbering& numbering, Part part, const Control& control)
      : unit_(numbering.locate(part.unit)),
        scheme_(unit_.layer.scheme()),
        allowed_(numbering.problem().allowed),
        board_(scheme_.board()),
        us_(unit_.layer.column_sets(unit_.run, part.index, 0)),
        vs_(unit_.layer.column_sets(unit_.run, part.index, 1)),
        control_(control) {}

  Count subtotal() const {
    Count total = 0;
    for (const LineSet d : unit_.layer.ds(unit_.run, unit_.index)) {
      Masks rows{on_board(unit_.run.a, 0), on_board(d, 1)};
      const u32 weight = row_weight(rows);
      if (weight == 0) continue;
      for (int turns = 0; turns < (scheme_.cyclic() ? board_ : 1); ++turns, rows = {turned(rows[0]), turned(rows[1])}) {
        for (int parity = 0; parity < (scheme_.cyclic() ? 2 : 1); ++parity)
          total += weight * count(rows, turns % 2, parity, d);
      }
    }
    return total;
  }

 private:
  u32 turned(u32 lines) const { return lines >> 1 | (lines & 1) << (board_ - 1); }
  u32 flipped(u32 lines) const { return reverse_bits(lines, board_); }
  u32 others(u32 lines, int parity) const { return (0x55555555U << parity) & low_bits(board_) & ~lines; }

  // The images of the rows that have the first quarter on even lines. The least stands for them all.
  u32 row_weight(Masks rows) const {
    if (scheme_.kind() == Scheme::Kind::restricted) return 1;
    const bool trades = 2 * scheme_.queens(0) == board_;
    std::vector<Masks> starts{rows};
    if (trades) starts.push_back({others(rows[0], 0), others(rows[1], 1)});
    std::set<Masks> images;
    for (const Masks start : starts) {
      for (Masks image : {start, Masks{flipped(start[0]), flipped(start[1])}}) {
        for (int turns = 0; turns < (scheme_.cyclic() ? board_ : 1);
             ++turns, image = {turned(image[0]), turned(image[1])}) {
          if ((image[0] & 0xaaaaaaaa) == 0) images.insert(image);
        }
      }
    }
    if (*images.begin() != rows) return 0;
    // Four ways to put a set in A's place, or two on an odd board. Each solution has two labellings on an even board,
    // or four if the colours can trade. The even plan fixes both parities, which the mirrors would double twice.
    const u32 places = board_ % 2 == 0 ? 4 : 2;
    const u32 labellings = board_ % 2 == 1 ? 1 : trades ? 4 : 2;
    return static_cast<u32>(images.size()) * places * (scheme_.kind() == Scheme::Kind::even ? 4 : 1) / labellings;
  }

  // U stands for its mirror image too, unless that is itself or a turn of it.
  u32 column_weight(LineSet u) const {
    if (!scheme_.cyclic() && scheme_.kind() != Scheme::Kind::odd) return 1;
    u32 image = flipped(on_board(u, 0));
    for (int turns = 0; turns < (scheme_.cyclic() ? board_ : 1); ++turns, image = turned(image)) {
      if (image == on_board(u, 0)) return 1;
    }
    return 2;
  }

  Count count(Masks rows, int row_parity, int column_parity, LineSet d) const {
    reference::QuarterChoices au{rows[0]};
    reference::QuarterChoices dv{rows[1]};
    reference::QuarterChoices other_av{others(rows[0], row_parity)};
    reference::QuarterChoices other_du{others(rows[1], 1 - row_parity)};
    for (const LineSet u : us_) {
      au.columns.push_back(on_board(u, column_parity));
      other_du.columns.push_back(others(au.columns.back(), column_parity));
    }
    for (const LineSet v : vs_) {
      dv.columns.push_back(on_board(v, 1 - column_parity));
      other_av.columns.push_back(others(dv.columns.back(), 1 - column_parity));
    }
    const auto cancelled = [&] { return control_.cancelled(); };
    if (cancelled()) return 0;
    const auto own = reference::count_colour(allowed_, au, dv, cancelled);
    const auto other = reference::count_colour(allowed_, other_du, other_av, cancelled);

    const auto ties = [&](Role role, LineSet set) {
      return scheme_.rank(role, set) == scheme_.rank(Role::a, unit_.run.a) ? 1 : 0;
    };
    Count total = 0;
    for (size_t u = 0; u < us_.size(); ++u) {
      const u32 weight = column_weight(us_[u]) * Scheme::tie_unit;
      const int tied = 1 + ties(Role::d, d) + ties(Role::u, us_[u]);
      for (size_t v = 0; v < vs_.size(); ++v)
        total += Count{own[u][v]} * other[u][v] * (weight / (tied + ties(Role::v, vs_[v])));
    }
    return total;
  }

  Numbering::Unit unit_;
  const Scheme& scheme_;
  const SquareSet& allowed_;
  int board_;
  std::span<const LineSet> us_;
  std::span<const LineSet> vs_;
  const Control& control_;
};

class AuditWorker final : public Worker {
 public:
  explicit AuditWorker(const Numbering& numbering) : numbering_(numbering) {}

  void run(std::span<const Part> parts, Control& control) override {
    for (const Part part : parts) {
      const Count subtotal = Audit(numbering_, part, control).subtotal();
      if (control.cancelled()) return;
      control.deliver(part, Tally::of(subtotal));
    }
  }

 private:
  const Numbering& numbering_;
};

}  // namespace

std::unique_ptr<Worker> make_audit_worker(const Numbering& numbering) {
  return std::make_unique<AuditWorker>(numbering);
}

}  // namespace queens::split
