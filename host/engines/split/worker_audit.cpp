// Recomputes a part from its definition. It takes only the part's sets and their ranks from the plan. It counts every
// choice of columns where it stands, and finds each weight by listing images of whole-board masks.
#include <set>
#include <tuple>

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
        parity_(scheme_.parity(Role::a)),
        us_(unit_.layer.column_sets(unit_.run, part.index, 0)),
        vs_(unit_.layer.column_sets(unit_.run, part.index, 1)),
        control_(control) {}

  Count subtotal() {
    Count total = 0;
    for (const LineSet d : unit_.layer.ds(unit_.run, unit_.index)) {
      const Masks start{on_board(unit_.run.a, parity_), on_board(d, 1 - parity_)};
      const u32 weight = scheme_.kind() == Scheme::Kind::odd_cyclic ? odd_row_weight(start) : row_weight(start);
      if (weight == 0) continue;
      if (!scheme_.cyclic()) {
        for (const u32 a : turns_within_parity(start[0], parity_))
          total += weight * count({a, start[1]}, parity_, parity_, d);
        continue;
      }
      for (int parity = 0; parity < 2; ++parity) {
        Masks rows = start;
        for (int turns = 0; turns < board_; ++turns, rows = {turned(rows[0]), turned(rows[1])})
          total += weight * count(rows, turns % 2, parity, d);
      }
    }
    return total;
  }

 private:
  u32 turned(u32 lines) const { return lines >> 1 | (lines & 1) << (board_ - 1); }
  u32 flipped(u32 lines) const { return reverse_bits(lines, board_); }
  u32 others(u32 lines, int parity) const { return (0x55555555U << parity) & low_bits(board_) & ~lines; }

  // Only the lines themselves, unless the scheme has translation.
  std::set<u32> turns_within_parity(u32 lines, int parity) const {
    const u32 last = std::bit_floor(others(0, parity));
    std::set<u32> turns;
    while (turns.insert(lines).second && scheme_.turns()) lines = lines >> 2 | (lines >> parity & 1) * last;
    return turns;
  }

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

  // D with every turn of A, and their mirror images, in two places. The lesser stands for both.
  u32 odd_row_weight(Masks rows) const {
    const auto key = [&](u32 a, u32 d) {
      return std::tuple(*turns_within_parity(a, 1).begin(), *turns_within_parity(d, 0).begin(), d);
    };
    const auto own = key(rows[0], rows[1]);
    const auto image = key(flipped(rows[0]), flipped(rows[1]));
    return image < own ? 0 : image == own ? 2 : 4;
  }

  // U stands for its mirror image too, unless that is itself or a turn of it.
  u32 column_weight(LineSet u) const {
    if (scheme_.kind() == Scheme::Kind::restricted || scheme_.kind() == Scheme::Kind::even) return 1;
    const u32 lines = on_board(u, parity_);
    const u32 image = scheme_.cyclic() ? turned(flipped(lines)) : flipped(lines);
    return turns_within_parity(lines, parity_).contains(image) ? 1 : 2;
  }

  // Moving all a colour's rows up a line changes nothing on an open board, and half the turns do only that.
  const reference::ColourCounts& count_colour(int colour, const reference::QuarterChoices& first,
                                              const reference::QuarterChoices& second) {
    auto& [rows, counts] = last_[colour];
    const bool moved_up = scheme_.cyclic() && rows == Masks{first.rows << 1, second.rows << 1} &&
                          columns_[colour] == first.columns && (first.rows | second.rows) >> (board_ - 1) == 0;
    if (!moved_up) counts = reference::count_colour(allowed_, first, second, [&] { return control_.cancelled(); });
    rows = {first.rows, second.rows};
    columns_[colour] = first.columns;
    return counts;
  }

  Count count(Masks rows, int row_parity, int column_parity, LineSet d) {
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
    if (control_.cancelled()) return 0;
    const auto& own = count_colour(0, au, dv);
    const auto& other = count_colour(1, other_du, other_av);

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
  int parity_;  // of A and U, at first
  std::span<const LineSet> us_;
  std::span<const LineSet> vs_;
  const Control& control_;
  // Each colour's last rows, counts and first columns.
  std::array<std::pair<Masks, reference::ColourCounts>, 2> last_;
  std::array<std::vector<u32>, 2> columns_;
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
