#include "host/engines/split/scheme.hpp"

#include <algorithm>
#include <tuple>

namespace queens::split {
namespace {

// Rank bit for a set that is its own mirror image. As U it saves nothing, so it goes where it is seldom in range.
constexpr u32 symmetric = 1U << max_quarter_side;
constexpr u32 rank_limit = 4 * symmetric;

// Whether each line of one direction has an open square in the colour that `set` gives it.
bool lines_have_room(const SquareSet& allowed, int board, Role role, LineSet set) {
  const bool rows = role == Role::a || role == Role::d;
  const int parity = role == Role::a || role == Role::u ? 0 : 1;
  for (int line = parity; line < board; line += 2) {
    const bool black = (set >> line / 2 & 1) != 0;
    bool open = false;
    for (int other = black ? parity : 1 - parity; other < board; other += 2) {
      open = open || allowed.contains(rows ? Square{line, other} : Square{other, line});
    }
    if (!open) return false;
  }
  return true;
}

}  // namespace

Scheme::Scheme(const Problem& problem, int size)
    : kind_(kind_of(problem)),
      board_(problem.size),
      size_(size),
      reversed_(problem.variant == 1),
      allowed_(problem.allowed) {
  for (int parity = 0; parity <= board_ % 2 && turns(); ++parity) {
    const int side = lines_of_parity(board_, parity);
    std::vector<LineSet>& least = necklaces_[parity];
    least.resize(size_t{1} << side);
    for (LineSet set = 0; set < least.size(); ++set) {
      least[set] = set;
      for (LineSet next = turn(set, side); next != set; next = turn(next, side))
        least[set] = std::min(least[set], next);
    }
  }
}

Scheme::Kind Scheme::kind_of(const Problem& problem) {
  if (problem.allowed != SquareSet::whole({problem.size, problem.size})) return Kind::restricted;
  if (problem.size % 2 == 1) return problem.odd_turns ? Kind::odd_cyclic : Kind::odd;
  return problem.variant == 0 ? Kind::cyclic : Kind::even;
}

std::vector<int> Scheme::sizes(const Problem& problem) {
  const int board = problem.size;
  const bool colours_trade = kind_of(problem) == Kind::cyclic || kind_of(problem) == Kind::even;
  std::vector<int> sizes;
  for (int size = board % 2; size <= (colours_trade ? board / 4 : lines_of_parity(board, 0)); ++size) {
    const int queens = 2 * size - board % 2;
    const Spread widest = Spread::widest(std::max(queens, board - queens), board);
    if (leaves_room(widest, widest)) sizes.push_back(kind_of(problem) == Kind::odd_cyclic ? size - 1 : size);
  }
  return sizes;
}

u32 Scheme::denominator(const Problem& problem) {
  return tie_unit * (kind_of(problem) == Kind::cyclic ? problem.size / 2 : 1);
}

std::vector<LineSet> Scheme::sets(Role role) const {
  std::vector<std::tuple<u32, LineSet, LineSet>> ranked;
  for (LineSet set = 0; set < 1U << width(role); ++set) {
    if (count_bits(set) == size(role) && visits(role, set))
      ranked.emplace_back(rank(role, set), necklace(role, set), set);
  }
  std::ranges::sort(ranked);
  std::vector<LineSet> sets(ranked.size());
  std::ranges::transform(ranked, sets.begin(), [](const auto& entry) { return std::get<2>(entry); });
  return sets;
}

std::vector<Scheme::Range> Scheme::ranges() const {
  const std::vector<LineSet> us = sets(Role::u);
  const std::vector<LineSet> vs = sets(Role::v);
  const std::vector<LineSet> ds = sets(Role::d);
  std::vector<Range> all;
  for (const LineSet a : sets(Role::a)) {
    const auto in_range = [&](Role role, const std::vector<LineSet>& ranked) {
      const auto rank_of = [&](LineSet set) { return rank(role, set); };
      return static_cast<u32>(std::ranges::upper_bound(ranked, rank(Role::a, a), {}, rank_of) - ranked.begin());
    };
    const Range range{a, in_range(Role::u, us), in_range(Role::v, vs), in_range(Role::d, ds)};
    if (range.us > 0 && range.vs > 0 && range.ds > 0) all.push_back(range);
  }
  return all;
}

bool Scheme::visits(Role role, LineSet set) const {
  if (kind_ == Kind::restricted) return lines_have_room(allowed_, board_, role, set);
  if (role == Role::u) return column_images(set) > 0;
  // An A that is the least of its images is its own rank.
  return role != Role::a || set == natural_rank(role, set) % symmetric;
}

// Ranks start at 1, which leaves 0 for a set that no symmetry can move into A's place.
u32 Scheme::rank(Role role, LineSet set) const {
  if (kind_ == Kind::restricted) return role == Role::a ? 1 : 0;
  if (board_ % 2 == 1 && (role == Role::d || role == Role::v)) return 0;
  return reversed_ ? rank_limit - natural_rank(role, set) : 1 + natural_rank(role, set);
}

u32 Scheme::natural_rank(Role role, LineSet set) const {
  const int side = width(role);
  const auto least_image = [&](LineSet of) {
    if (kind_ == Kind::even) return role == Role::d || role == Role::v ? mirror(of, side) : of;
    return std::min(necklace(role, of), necklace(role, mirror(of, side)));
  };
  const u32 least = balanced() ? std::min(least_image(set), least_image(complement(set, side))) : least_image(set);
  return kind_ != Kind::even && column_images(set) == 1 ? symmetric + least : least;
}

u32 Scheme::row_images(LineSet a, LineSet d) const {
  using Pair = std::pair<LineSet, LineSet>;
  const int side = width(Role::a);
  if (kind_ == Kind::restricted) return 1;
  if (kind_ == Kind::even) return 8;
  if (kind_ == Kind::odd) {
    const Pair image{mirror(a, side), mirror(d, side - 1)};
    return image < Pair{a, d} ? 0 : image == Pair{a, d} ? 2 : 4;
  }
  if (kind_ == Kind::odd_cyclic) {
    // The pair stands for D with every turn of A. Keeping whole necklaces of D together keeps their batches whole.
    if (!mirror_is_turn(a)) return 4;
    const auto key = [&](LineSet set) { return Pair{necklace(Role::d, set), set}; };
    const Pair image = key(mirror(d, side + 1));
    return image < key(d) ? 0 : image == key(d) ? 2 : 4;
  }
  // The orbit of (A, D) under even turns, the mirror and, if the colours are alike, their trade.
  const int trades = balanced() ? 2 : 1;
  u32 stabiliser = 0;
  for (int trade = 0; trade < trades; ++trade) {
    const Pair traded = trade == 0 ? Pair{a, d} : Pair{complement(a, side), complement(d, side)};
    for (Pair image : {traded, Pair{mirror(traded.first, side), turn(mirror(traded.second, side), side)}}) {
      if (necklace(Role::a, image.first) > a) continue;
      for (int turns = 0; turns < side; ++turns, image = {turn(image.first, side), turn(image.second, side)}) {
        if (image < Pair{a, d}) return 0;
        stabiliser += image == Pair{a, d} ? 1 : 0;
      }
    }
  }
  const u32 orbit = 2 * side * trades / stabiliser;
  return orbit * 2 / trades;
}

u32 Scheme::column_images(LineSet u) const {
  if (kind_ == Kind::restricted || kind_ == Kind::even) return 1;
  const LineSet image = necklace(Role::u, mirror(u, width(Role::u)));
  return necklace(Role::u, u) < image ? 2 : necklace(Role::u, u) == image ? 1 : 0;
}

}  // namespace queens::split
